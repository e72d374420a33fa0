"""Score the product's Markdown, and trafilatura's beside it. The benchmark calls this and reads the JSON it prints."""

import argparse
import gzip
import json
import re
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any
from urllib.parse import unquote, urljoin

import lxml.html
import trafilatura
from sites import is_held_out

RUNS = 3
FENCED = re.compile(r"^[ >]*(?:[-*] |\d+\. )?(`{3,})[^`\n]*\n(.*?)^[ >]*\1", re.MULTILINE | re.DOTALL)
TABLE_ROW = re.compile(r"^[ >]*\|.*", re.MULTILINE)
TARGET = re.compile(r"\]\(((?:[^()\s]|\([^()\s]*\))+)\)")


class Judge:
    def __init__(self, folder: Path) -> None:
        self.scorer = runpy.run_path(str(folder / "score.py"))

    def letters(self, text: str) -> str:
        """Leave out spaces too, since markup and truth disagree on where words part."""
        return "".join(self.scorer["words"](text))

    def structure(self, page: dict[str, Any], html: bytes) -> dict[str, list[str]]:
        """Find the code blocks, table rows and link targets whose text is in the page's truth."""
        root = lxml.html.document_fromstring(html.decode(errors="replace").encode("ascii", "xmlcharrefreplace"))
        truth = self.letters(page["text"])
        base = urljoin(page["url"], next(iter(root.xpath("//base/@href")), ""))

        def in_truth(path: str, shortest: int) -> list[tuple[Any, str]]:
            texts = ((element, self.letters(" ".join(element.itertext()))) for element in root.xpath(path))
            return [(element, text) for element, text in texts if len(text) >= shortest and text in truth]

        hrefs = (
            href.strip()
            for passage, _ in in_truth("//p | //li", 60)
            for href in passage.xpath(".//a[normalize-space()]/@href")
        )
        targets = (address(urljoin(base, href)) for href in hrefs if href and not href.startswith("#"))
        return {
            "code": [text for _, text in in_truth("//pre", 10)],
            "rows": [text for _, text in in_truth("//tr[count(td | th) > 1][not(.//tr | .//pre)]", 10)],
            "links": [target for target in targets if target.startswith("http")],
        }

    def kept(self, wanted: dict[str, list[str]], markdown: str) -> dict[str, float]:
        """Give the share kept of each kind of structure that the page has."""
        fences = [self.letters(code) for _, code in FENCED.findall(markdown)]
        rows = [self.letters(self.scorer["strip_prose"](row)) for row in TABLE_ROW.findall(markdown)]
        targets = {address(target) for target in TARGET.findall(markdown)}
        tests: dict[str, Callable[[str], bool]] = {
            "code": lambda text: any(text in fence for fence in fences),
            "rows": lambda text: any(text in row for row in rows),
            "links": targets.__contains__,
        }
        return {kind: fmean(map(tests[kind], items)) for kind, items in wanted.items() if items}

    def figures(self, page: dict[str, Any], wanted: dict[str, list[str]], markdown: str) -> dict[str, float]:
        f1 = self.scorer["score_page"](page["text"], markdown).f1
        return {"f1": f1, "heldOutF1" if is_held_out(page["url"]) else "fittedF1": f1, **self.kept(wanted, markdown)}


def address(url: str) -> str:
    return unquote(url).rstrip("/").lower()


def read_with_trafilatura(html: bytes, url: str) -> tuple[str, float]:
    """Give its Markdown and the least CPU time of a few runs, in ms."""
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        markdown = trafilatura.extract(html, url=url, output_format="markdown", include_links=True)
        times.append((time.process_time() - start) * 1000)
    return markdown or "", min(times)


def means(pages: list[dict[str, float]]) -> dict[str, float]:
    names = {name for page in pages for name in page}
    return {name: fmean(page[name] for page in pages if name in page) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the folder with truth.jsonl and score.py")
    parser.add_argument("predictions", type=Path, help="a JSON object from page id to Markdown")
    args = parser.parse_args()
    judge, predictions = Judge(args.pages), json.loads(args.predictions.read_bytes())

    ours, theirs, times = [], [], []
    for page in map(json.loads, (args.pages / "truth.jsonl").read_bytes().splitlines()):
        if page["type"] == "charset":
            continue
        html = gzip.decompress((args.pages / page["file"]).read_bytes())
        wanted = judge.structure(page, html)
        markdown, cpu_ms = read_with_trafilatura(html, page["url"])
        ours.append(judge.figures(page, wanted, predictions[page["id"]]))
        theirs.append(judge.figures(page, wanted, markdown))
        times.append(cpu_ms)
    print(json.dumps({"ours": means(ours), "trafilatura": {**means(theirs), "cpuMs": median(times)}}))


if __name__ == "__main__":
    main()
