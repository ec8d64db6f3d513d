"""CPU time of each reader on a small and a large generated file: `python -m benchmarks.readers`."""

import argparse
import gzip
import io
import json
import os
import random
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import docx
import pandas as pd
import pyreadstat

from cedl_core.corpus import read_uploads

WORDS = ("river", "bank", "loan", "café", "signal", "model", "harbour", "price", "cell", "winter")
LINES_A_PAGE = 40


def records(count: int) -> pd.DataFrame:
    chance = random.Random(0)

    def sentences(length: int) -> list[str]:
        return [" ".join(chance.choices(WORDS, k=length)) + "." for _ in range(count)]

    return pd.DataFrame({"id": range(count), "title": sentences(6), "text": sentences(40)})


def filled_in(shape: str, head: str = "", foot: str = "") -> Callable[[pd.DataFrame], bytes]:
    def write(frame: pd.DataFrame) -> bytes:
        body = "".join(shape.format(**record) for record in frame.to_dict("records"))
        return (head + body + foot).encode()

    return write


def saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def word(frame: pd.DataFrame) -> bytes:
    document = docx.Document()
    last = document.add_paragraph()
    for text in frame["text"]:
        last.insert_paragraph_before(text)
    return saved(document.save)


def pdf(frame: pd.DataFrame) -> bytes:
    lines = [f"({text}) '" for text in frame["text"]]
    pages = [lines[at : at + LINES_A_PAGE] for at in range(0, len(lines), LINES_A_PAGE)]
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(len(pages)))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        stream = f"BT /F 4 Tf 12 TL 20 780 Td {' '.join(page)} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R{font}>>")
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj{item} endobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode("latin-1")


def zip_of_texts(frame: pd.DataFrame, name: str = "{}.txt", shape: str = "{}") -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, text in enumerate(frame["text"]):
            archive.writestr(name.format(number), shape.format(text))
    return buffer.getvalue()


def labelled(write: Callable[..., None]) -> Callable[[pd.DataFrame], bytes]:
    def written(frame: pd.DataFrame) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            labels = {"answer": {0: "No", 1: "Yes"}}
            path = Path(folder, "table")
            write(frame.assign(answer=frame["id"] % 2), path, variable_value_labels=labels)
            return path.read_bytes()

    return written


def project(frame: pd.DataFrame) -> bytes:
    source = '<TextSource name="{id}" plainTextPath="internal://{id}.txt"/>'
    describe = filled_in(source, "<Project><Sources>", "</Sources></Project>")
    with zipfile.ZipFile(buffer := io.BytesIO(zip_of_texts(frame)), "a") as archive:
        archive.writestr("project.qde", describe(frame))
    return buffer.getvalue()


def openalex(frame: pd.DataFrame) -> bytes:
    works = []
    for title, text in zip(frame["title"], frame["text"], strict=True):
        index: dict[str, list[int]] = {}
        for place, each in enumerate(text.split()):
            index.setdefault(each, []).append(place)
        works.append({"title": title, "abstract_inverted_index": index})
    return json.dumps({"results": works}).encode()


def spoken(shape: str, head: str = "") -> Callable[[pd.DataFrame], bytes]:
    write = filled_in(shape, head)
    return lambda frame: write(frame.assign(name=[("Ann", "Bo")[n % 2] for n in frame["id"]]))


def as_html(write: Callable[[pd.DataFrame], bytes]) -> Callable[[pd.DataFrame], bytes]:
    return lambda frame: write(frame).replace(b"\n", b"<br>")


nexis = filled_in(
    "{id} of 9 DOCUMENTS\n\nThe Post\n\nMay 1, 2020\n\n{title}\n\nLENGTH: 40 words\n\n{text}\n\n"
    "LOAD-DATE: May 2, 2020\n\n"
)
nexis_uni = filled_in("{title}\nThe Post\nMay 1, 2020\nBody\n{text}\nEnd of Document\n")
factiva = filled_in(
    "{title}\n40 words\n1 May 2020\nThe Post\n{text}\nDocument POST00000020200501e{id:06}\n"
)
json_lines = filled_in('{{"id": {id}, "title": "{title}", "text": "{text}"}}\n')

WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "table.csv": lambda frame: frame.to_csv(index=False).encode(),
    "table.xlsx": lambda frame: saved(lambda to: frame.to_excel(to, index=False)),
    "web table.xls": lambda frame: frame.to_html(index=False).encode(),
    "table.parquet": lambda frame: saved(frame.to_parquet),
    "records.json": lambda frame: frame.to_json(orient="records").encode(),
    "records.jsonl": json_lines,
    "records.jsonl.gz": lambda frame: gzip.compress(json_lines(frame), compresslevel=1),
    "records.xml": filled_in("<d><title>{title}</title><text>{text}</text></d>", "<r>", "</r>"),
    "papers.ris": filled_in("TY  - JOUR\nTI  - {title}\nAB  - {text}\nER  - \n"),
    "papers.nbib": filled_in("PMID- {id}\nTI  - {title}\nAB  - {text}\n\n"),
    "papers.enw": filled_in("%0 Book\n%T {title}\n%X {text}\n\n"),
    "endnote fields.txt": filled_in(
        "Reference Type: Book\nRecord Number: {id}\nTitle: {title}\nAbstract: {text}\n\n"
    ),
    "papers.bib": filled_in("@article{{k{id}, title={{{title}}}, abstract={{{text}}}}}\n"),
    "wos plain.txt": filled_in("PT J\nTI {title}\nAB {text}\nER\n"),
    "wos tab.txt": filled_in("J\t\t\t\t{title}\t{text}\t\n", "PT\tAU\tBA\tBE\tTI\tAB\tPY\n"),
    "iramuteq.txt": filled_in("**** *id_{id}\n{text}\n"),
    "cochrane.txt": filled_in("Record #{id} of 9\nID: {id}\nTI: {title}\nAB: {text}\n\n"),
    "scopus.txt": filled_in(
        "Ann A.\n{title}\n(2020) Rivers\n\nABSTRACT: {text}\nSOURCE: Scopus\n\n"
    ),
    "nexis.txt": nexis,
    "nexis.html": as_html(nexis),
    "nexis uni.docx": lambda f: word(pd.DataFrame({"text": nexis_uni(f).decode().split("\n")})),
    "factiva.html": as_html(factiva),
    "factiva.rtf": lambda frame: b"{\\rtf1 %s}" % factiva(frame).replace(b"\n", b"\\par "),
    "factiva.xml": filled_in(
        "<ppsarticle><headline>{title}</headline><leadParagraph>{text}</leadParagraph></ppsarticle>",
        "<r>",
        "</r>",
    ),
    "mail.mbox": filled_in(
        "From a@example.org Fri May  1 10:00:00 2020\nFrom: a@example.org\nSubject: {title}\n"
        "Content-Type: text/plain; charset=utf-8\n\n{text}\n\n> {title}\n\n"
    ),
    "whatsapp.txt": spoken("13/05/2020, 10:00 - {name}: {text}\n"),
    "transcript.txt": spoken("{name}: {text}\n"),
    "meeting.vtt": spoken("00:00.000 --> 00:01.000\n<v {name}>{text}\n\n", "WEBVTT\n\n"),
    "meeting.srt": spoken("{id}\n00:00:00,000 --> 00:00:01,000\n{name}: {text}\n\n"),
    "captions.txt": spoken("[00:00.000 --> 00:01.000] {name}: {text}\n"),
    "survey.sav": labelled(pyreadstat.write_sav),
    "survey.dta": labelled(pyreadstat.write_dta),
    "orange.tab": filled_in("{title}\t{text}\n", "title\ttext\nstring\tstring\nmeta\tmeta\n"),
    "project.qdpx": project,
    "tweets.js": filled_in(
        '{{"tweet": {{"id_str": "{id}", "full_text": "{text}"}}}},',
        "window.YTD.tweets.part0 = [",
        "]",
    ),
    "openalex.json": openalex,
    "lines.txt": filled_in("{title}\n"),
    "page.html": filled_in("<p>{text}</p>"),
    "page.md": filled_in("{text}\n\n"),
    "document.docx": word,
    "document.pdf": pdf,
    "texts.zip": zip_of_texts,
    "paragraphs.zip": lambda frame: zip_of_texts(frame, shape="Note: a title\n\n{0}\n\n{0}\n"),
    "messages.zip": lambda frame: zip_of_texts(frame, "{}.eml", "From: a@example.org\n\n{}\n"),
}


def timed(name: str, data: bytes) -> tuple[float, int]:
    """Seconds, with those of the process that reads SPSS and Stata, and the rows read."""
    start = time.process_time() + sum(os.times()[2:4])
    rows = len(read_uploads([(name, data)]))
    return time.process_time() + sum(os.times()[2:4]) - start, rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=100, help="records or paragraphs")
    parser.add_argument("--large", type=int, default=20_000, help="records or paragraphs")
    parser.add_argument("files", nargs="*", help="only these, such as mail.mbox")
    sizes = parser.parse_args()
    frames = records(sizes.small), records(sizes.large)
    print(f"| file | {sizes.small:,} records, s | {sizes.large:,} records, s | rows | MB |")
    print("|---|--:|--:|--:|--:|")
    for name in sizes.files or WRITERS:
        small, large = map(WRITERS[name], frames)
        timed(name, small)  # loads the format's library
        (short, _), (long, rows) = timed(name, small), timed(name, large)
        figures = f"{short:.3f} | {long:.2f} | {rows:,} | {len(large) / 1e6:.1f}"
        print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
