//! Pages that stand in for the content, and real ones that resemble them.

use super::*;

#[track_caller]
fn check(code: &str, pages: &[&str]) {
    for html in pages {
        assert_eq!(reading(html, "text/html", Format::Markdown).map_err(|verdict| verdict.code()), Err(code), "{html}");
    }
}

#[test]
fn a_shell_is_reported_with_its_title_and_description() {
    let shell = "<title>Charts</title><meta name=description content='Live tides'><div id=root></div><script src=a.js></script>";
    let verdict = refusal(shell, "text/html");
    let metadata = verdict.metadata().unwrap();
    assert_eq!((metadata.title.as_deref(), metadata.description.as_deref()), (Some("Charts"), Some("Live tides")));
    check(
        "PAGE_NEEDS_JAVASCRIPT",
        &[
            shell,
            "<body><noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>",
            "<body><noscript><b>We're sorry but Charts doesn't work properly without JavaScript enabled.</b></noscript><div id=app></div>",
            "<app-root>Loading…</app-root><script src=a.js></script>",
            &site("<div id=app></div><script src=a.js></script>"),
        ],
    );
}

#[test]
fn a_bot_check_is_reported() {
    check(
        "PAGE_BOT_CHECK",
        &[
            "<title>Just a moment...</title><body><noscript>Enable JavaScript and cookies to continue</noscript><script>go()</script>",
            "<title>example.org</title><h1>example.org</h1><p>Verify you are human by completing the action below.",
            "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this server. Reference 18.2",
            "<title>Making sure you're not a bot!</title><p>Loading...",
            "<iframe src='/_Incapsula_Resource?x=1'>Request unsuccessful.</iframe>",
        ],
    );
}

#[test]
fn a_login_wall_is_reported() {
    let form = "<form><label>Email <input name=u></label><label>Password <input type=password></label><button>Go</button></form>";
    check(
        "PAGE_NEEDS_LOGIN",
        &[
            &format!("<title>Sign in to Coast</title>{form}"),
            &format!("<title>Coast</title>{form}"),
            &site(&format!("<h1>Log in</h1>{form}")),
            &site("<h1>Members</h1><p>You must be logged in to view this page.</p>"),
        ],
    );
}

#[test]
fn an_error_page_is_reported() {
    check(
        "PAGE_IS_ERROR",
        &[
            "<title>502 Bad Gateway</title><center><h1>502 Bad Gateway</h1></center><hr><center>a server</center>",
            "<title>Page not found | Coast</title><p>Try the search box.",
            &site("<h1>404</h1><p>Nothing is here.</p>"),
            &site("<h1>Oh dear</h1><p>Sorry, we can’t find the page you’re looking for.</p>"),
        ],
    );
    check("CONTENT_EMPTY", &["", "<title>Blank</title><body> <img src=a.png>"]);
}

#[test]
fn pages_about_such_things_are_content() {
    for title in ["404 Not Found", "Captcha", "Sign in", "Just a moment"] {
        let html = format!(
            "<title>{title}</title><h1>{title}</h1><p>Verify you are human, or enable JavaScript.{}",
            paragraphs(0..5)
        );
        assert_holds(&markdown(&(html + "<input type=password>")), [prose(4)]);
    }
    assert_holds(&markdown("<title>404 ways to tie a knot</title><p>Start with a bowline."), ["bowline"]);
    let short = "<body><noscript>Please enable JavaScript for comments.</noscript><p>Slack water is at noon today, and again at six.</p><script>go()</script>";
    assert_eq!(markdown(short), "Slack water is at noon today, and again at six.");
    let with_login_box =
        site("<h1>Tides</h1><p>High water is at noon.</p>") + "<form class=login>Password <input type=password></form>";
    assert_holds(&markdown(&with_login_box), ["High water is at noon."]);
}
