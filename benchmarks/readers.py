"""Time each reader on a small and a large generated file: `python -m benchmarks.readers`."""

import argparse
import gzip
import io
import random
import time
import zipfile
from collections.abc import Callable

import docx
import pandas as pd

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


def zip_of_texts(frame: pd.DataFrame) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, text in enumerate(frame["text"]):
            archive.writestr(f"{number}.txt", text)
    return buffer.getvalue()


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
    "papers.bib": filled_in("@article{{k{id}, title={{{title}}}, abstract={{{text}}}}}\n"),
    "wos plain.txt": filled_in("PT J\nTI {title}\nAB {text}\nER\n"),
    "wos tab.txt": filled_in("J\t\t\t\t{title}\t{text}\t\n", "PT\tAU\tBA\tBE\tTI\tAB\tPY\n"),
    "iramuteq.txt": filled_in("**** *id_{id}\n{text}\n"),
    "lines.txt": filled_in("{title}\n"),
    "page.html": filled_in("<p>{text}</p>"),
    "page.md": filled_in("{text}\n\n"),
    "document.docx": word,
    "document.pdf": pdf,
    "texts.zip": zip_of_texts,
}


def seconds(name: str, data: bytes) -> float:
    start = time.perf_counter()
    read_uploads([(name, data)])
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=100, help="records or paragraphs")
    parser.add_argument("--large", type=int, default=20_000, help="records or paragraphs")
    sizes = parser.parse_args()
    frames = records(sizes.small), records(sizes.large)
    print(f"| file | {sizes.small:,} records, s | {sizes.large:,} records, s | large file, MB |")
    print("|---|--:|--:|--:|")
    for name, write in WRITERS.items():
        small, large = map(write, frames)
        seconds(name, small)  # loads the format's library
        times = f"{seconds(name, small):.3f} | {seconds(name, large):.2f}"
        print(f"| {name} | {times} | {len(large) / 1e6:.1f} |", flush=True)


if __name__ == "__main__":
    main()
