"""Refit the model that picks a page's main content. README.md gives the method."""

import argparse
import gzip
import json
import re
import runpy
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

import lightgbm
import numpy as np
from labels import label
from numpy.typing import NDArray
from sites import is_held_out, site_digest

Array: TypeAlias = NDArray[np.float64]
TREES_FILE = Path(__file__).parent.parent / "src/html/select/trees.in"
DEPTH = 5
FOLDS = 5
SPLITS = 3
COPY_WEIGHT = 0.4
ROUNDS = 160
SETTINGS: dict[str, Any] = {
    "objective": "cross_entropy",
    "max_depth": DEPTH,
    "num_leaves": 24,
    "learning_rate": 0.1,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 300,
    "lambda_l2": 200,
    "max_bin": 31,
    "boost_from_average": False,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 1,
    "verbose": -1,
}


@dataclass
class Page:
    record: dict[str, Any]
    file: Path
    is_copy: bool
    rows: Array
    labels: Array
    weights: Array

    def fold(self, split: int) -> int:
        return site_digest(self.record["url"])[1 + split] % FOLDS


def ask(program: Path, requests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    answers = subprocess.run([program], input=lines.encode(), stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in answers.splitlines()]


def ask_with(program: Path, pages: list[Page], scores: list[Array]) -> list[dict[str, Any]]:
    return ask(
        program, [{"file": str(page.file), "scores": own.tolist()} for page, own in zip(pages, scores, strict=True)]
    )


def weigh(blocks: list[list[str]], kinds: list[int], labels: Array) -> Array:
    """Give every page about the same say, as the score does, and a long block more than a short one.

    Blocks of one kind have the same markup.
    """
    words = np.array([len(block) for block in blocks], dtype=np.float64)
    sizes = words**0.7
    page_size = float(np.sum(sizes * (0.25 + 0.75 * labels))) + 100
    weights: Array = np.minimum(400 * sizes / page_size, 30)
    # A true text often stops partway through a thread or listing. The rest must not teach the model to stop too.
    is_doubtful = (labels < 0.3) & (words >= 8) & (np.bincount(kinds, labels * words)[kinds] >= 30)
    weights[is_doubtful] *= 0.15
    # A hundred cards from one template are not a hundred lessons.
    weights *= (100 / np.maximum(np.bincount(kinds, weights)[kinds], 100)) ** 0.6
    return weights


def load(folder: Path, program: Path, scratch: Path, split: Callable[[str], list[str]]) -> list[Page]:
    records = [json.loads(line) for line in (folder / "truth.jsonl").read_bytes().splitlines()]
    records = [record for record in records if record["type"] != "charset" and not is_held_out(record["url"])]
    sources = []
    for record in records:
        html = gzip.decompress((folder / record["file"]).read_bytes())
        # A second copy without names teaches the model to read pages whose classes say nothing.
        for is_copy, content in ((False, html), (True, re.sub(rb"\s(?:class|id)=", b" x=", html))):
            file = scratch / f"{record['id']}{'-copy' * is_copy}"
            file.write_bytes(content)
            sources.append((record, file, is_copy))
    answers = ask(program, [{"file": str(file)} for _, file, _ in sources])
    pages = []
    for (record, file, is_copy), answer in zip(sources, answers, strict=True):
        blocks = [split(text) for text in answer["texts"]]
        labels = np.array(label(record["text"], blocks, split))
        weights = weigh(blocks, answer["kinds"], labels) * (COPY_WEIGHT if is_copy else 1)
        pages.append(Page(record, file, is_copy, np.array(answer["rows"]), labels, weights))
    return pages


def train(pages: list[Page]) -> lightgbm.Booster:
    rows = np.vstack([page.rows for page in pages])
    labels = np.concatenate([page.labels for page in pages])
    weights = np.concatenate([page.weights for page in pages])
    return lightgbm.train(SETTINGS, lightgbm.Dataset(rows, labels, weight=weights), ROUNDS)


def cross_validate(pages: list[Page], split: int) -> list[Array]:
    """Score each page with a model that saw no page of its site."""
    models = [train([page for page in pages if page.fold(split) != fold]) for fold in range(FOLDS)]
    return [np.asarray(models[page.fold(split)].predict(page.rows, num_threads=1)) for page in pages]


def as_rust(tree: dict[str, Any]) -> str:
    """Write a tree as a complete one in heap order. A leaf that comes early is repeated below."""
    level, splits = [tree], []
    for _ in range(DEPTH):
        splits += [(node.get("split_feature", 0), node.get("threshold", 0.0)) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    features = ",".join(str(feature) for feature, _ in splits)
    thresholds = ",".join(repr(float(f"{threshold:.5g}")) for _, threshold in splits)
    values = ",".join(repr(round(float(node["leaf_value"]), 3)) for node in level)
    return f"Tree([{features}],[{thresholds}],[{values}]),\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="the folder with truth.jsonl and score.py")
    parser.add_argument("program", type=Path, help="the built `fitting` example")
    args = parser.parse_args()
    scorer = runpy.run_path(str(args.pages / "score.py"))

    with tempfile.TemporaryDirectory() as scratch:
        pages = load(args.pages, args.program, Path(scratch), scorer["words"])
        runs = [ask_with(args.program, pages, cross_validate(pages, split)) for split in range(SPLITS)]
    pairs = [(page, answer) for run in runs for page, answer in zip(pages, run, strict=True) if not page.is_copy]
    f1 = fmean(scorer["score_page"](page.record["text"], answer["markdown"]).f1 for page, answer in pairs)
    print(f"F1 {f1:.3f} on {len(pairs) // SPLITS} pages, cross-validated by site")
    trees = "".join(as_rust(tree["tree_structure"]) for tree in train(pages).dump_model()["tree_info"])
    TREES_FILE.write_text(f"// Written by fit/fit.py.\n({pages[0].rows.shape[1]}, &[\n{trees}])\n")


if __name__ == "__main__":
    main()
