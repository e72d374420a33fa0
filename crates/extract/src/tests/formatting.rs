//! How content is written.

use super::*;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(markdown(&format!("<article>{html}</article>")), *expected, "{html}");
    }
}

#[test]
fn links_are_absolute_and_safe() {
    check(&[
        ("<p>See <a href='../a b?x=1&amp;y=2'>this</a>.", "See [this](https://example.org/a%20b?x=1&y=2)."),
        ("<base href='//cdn.example/v2/'><p>See <a href=a>this</a>", "See [this](https://cdn.example/v2/a)"),
        ("<p>See <a href='/wiki/Tide_(sea)'>a [b]</a>", "See [a \\[b\\]](https://example.org/wiki/Tide_(sea))"),
        ("<p>See <a href='/a)b'>c</a>", "See [c](https://example.org/a%29b)"),
        ("<p>See <a href='javascript:go()'>this</a> and <a href=#top>that</a>", "See this and that"),
        ("<h2>Neaps<a href=#neaps>¶</a></h2><p>Low.", "## Neaps\n\nLow."),
    ]);
}

#[test]
fn code_keeps_its_lines_and_language() {
    check(&[
        (
            "<pre><code class='hljs language-rust'>if a &lt; b {\n\n    *c\n}\n</code></pre>",
            "```rust\nif a < b {\n\n    *c\n}\n```",
        ),
        (
            "<div class=highlight-python><div><pre><span class=linenos>1</span>x = 1</pre></div></div>",
            "```python\nx = 1\n```",
        ),
        ("<pre><div>a</div><div>  b<br></div><button>Copy</button></pre>", "```\na\n  b\n```"),
        (
            "<pre><span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span></pre>",
            "```\na\n\nb\n```",
        ),
        ("<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"),
        ("<p>Run <code>a `b`</code> or <kbd>x_*</kbd>.", "Run `` a `b` `` or `x_*`."),
        ("<ol><li>Run:<pre>a\nb</pre><li>Wait.</ol>", "1. Run:\n\n   ```\n   a\n   b\n   ```\n2. Wait."),
    ]);
}

#[test]
fn every_cell_stays_under_its_column() {
    check(&[
        (
            "<table><caption>Ranges</caption><tr><th>Sea<th colspan=2>Range<th>Note<tr><td rowspan=2>North<td>1<td><td>a|b<tr><td>3<td>4<td><p>c<p>d</table>",
            "Ranges\n\n| Sea | Range |  | Note |\n| --- | --- | --- | --- |\n| North | 1 |  | a\\|b |\n| North | 3 | 4 | c d |",
        ),
        (
            "<table><tr><th>A<tr><td><span hidden>007</span>7<td><img alt=Yes src=t.png></table>",
            "| A |  |\n| --- | --- |\n| 7 | Yes |",
        ),
        ("<table role=presentation><tr><td>Left<td>Right</table>", "Left\n\nRight"),
    ]);
}

#[test]
fn lists_and_quotes_nest() {
    check(&[
        ("<ol start=9><li>a<ul><li>b<li><p>c</ul><li>d</ol><p>e", "9. a\n   - b\n   - c\n10. d\n\ne"),
        ("<p>a<blockquote><p>b<p>c<br>d</blockquote><p>e", "a\n\n> b\n>\n> c\n> d\n\ne"),
    ]);
}

#[test]
fn numbers_keep_their_meaning() {
    check(&[
        (
            "<p>6 × 10<sup>-3</sup> g of H<sub>2</sub>O, K<sub>d</sub>, 2<sup>n+1</sup>, 1<sup>st</sup>",
            "6 × 10⁻³ g of H₂O, K_d, 2^(n+1), 1st",
        ),
        ("<p>In 1990<sup><a href=#r4>4</a></sup> it rose.", "In 1990[4] it rose."),
        ("<p>Now <del>$20</del> $15", "Now ~~$20~~ $15"),
        ("<p>So <math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>.", "So $\\frac{a}{b^{2}}$."),
        (
            "<p>So <span class=katex><math><mi>x</mi><annotation encoding='application/x-tex'>x_1</annotation></math><span class=katex-html>x1</span></span>.",
            "So $x_1$.",
        ),
    ]);
}

#[test]
fn only_needed_escapes_are_written() {
    check(&[
        ("<p>snake_case costs $5 (a-b) [1], 3 < 4 & C:\\dir #1!", "snake_case costs $5 (a-b) [1], 3 < 4 & C:\\dir #1!"),
        ("<p># a *b* [c](d) &lt;script&gt; &amp;lt;", "\\# a \\*b\\* [c]\\(d) \\<script> &lt\\;"),
        ("<p>1984. A year", "1984\\. A year"),
        ("<p>a<b> b </b><b>c</b><i></i> d", "a **b c** d"),
        ("<p><span>Weight</span><span>Twelve</span> <span>Na</span><span>Cl</span>", "Weight Twelve NaCl"),
    ]);
}

#[test]
fn only_pictures_that_say_something_are_kept() {
    check(&[
        ("<p>a</p><img src=/c.png alt='Tide curve'><p>b", "a\n\n![Tide curve](https://example.org/c.png)\n\nb"),
        (
            "<p>a <img src='data:image/png;base64,AAAA' alt=Curve><img src=/d.png><img src=/e.png alt='Home icon'> b",
            "a b",
        ),
    ]);
}

#[test]
fn control_characters_are_dropped() {
    check(&[("<p>ti\u{8}de\0s &#27;[0m so\u{ad}ft<pre>a\u{8}\r\nb</pre>", "tides [0m soft\n\n```\na\nb\n```")]);
}

#[test]
fn text_and_html_have_the_same_content() {
    let html = "<article class=x><h2>A *b*</h2><p onclick=go()>See <a href='/c?d=\"'>c &lt;d&gt;</a><script>go()</script></p>\
        <ul><li>e</ul><table><tr><td>1<td colspan=2>2</table><pre>f\n g</pre></article>";
    assert_eq!(document(html, "text/html", Format::Text).content, "A *b*\n\nSee c <d>\n\n- e\n\n1\t2\t\n\nf\n g");
    assert_eq!(
        document(html, "text/html", Format::Html).content,
        "<h2>A *b*</h2>\n<p>See <a href=\"https://example.org/c?d=%22\">c &lt;d&gt;</a></p>\n<ul><li>e</li>\n</ul>\n\
         <table><tr><td>1</td><td colspan=\"2\">2</td></tr>\n</table>\n<pre><code>f\n g</code></pre>"
    );
}
