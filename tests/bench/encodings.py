"""How often a short file is read exactly. Compares other detectors too, if they are installed.

The percentage at 4, 16 and 64 characters, each from 300 random pieces of the consulting team's articles that are not
plain ASCII. The first three libraries are given Moot's list of encodings; the others take none.

                            GB18030      Big5         Windows-1252   UTF-8          UTF-16         UTF-16, no mark
    chardet 7.8, in Moot    99, 99, 100  98, 99, 100  100, 100, 100  100, 100, 100  100, 100, 100  0, 46, 73
    charset-normalizer 3.5  10, 86, 100  86, 95, 100  0, 84, 100     99, 100, 100   100, 100, 100  67, 99, 100
    bytesense 1.2           85, 98, 100  85, 99, 100  100, 100, 100  100, 100, 100  100, 100, 100  45, 55, 74
    chardetng-py 0.3        92, 99, 100  97, 99, 99   100, 100, 100  100, 100, 100  0, 0, 0        0, 0, 0
    faust-cchardet 3.2      0, 91, 100   92, 97, 99   8, 16, 17      100, 100, 100  100, 100, 100  0, 0, 0
"""

import contextlib
import importlib
import random
import re

from moot_search.decoding import LIKELY, Unreadable, decode
from moot_search.language import HAN, to_script
from tests.bench.retrieval import KNOWLEDGE

SAMPLES, LENGTHS = 300, (4, 16, 64)
CASES = [
    ("zh-Hans", "gb18030"),
    ("zh-Hant", "cp950"),
    ("en", "cp1252"),
    ("zh-Hans", "utf-8"),
    ("zh-Hans", "utf-16"),
    ("zh-Hans", "utf-16-le"),
]
OTHERS = {
    "charset_normalizer": lambda it, data: getattr(it.from_bytes(data, cp_isolation=LIKELY).best(), "encoding", None),
    "bytesense": lambda it, data: it.from_bytes(data, cp_isolation=list(LIKELY)).encoding,
    "chardetng_py": lambda it, data: it.detect(data, allow_utf8=True),
    "cchardet": lambda it, data: it.detect(data)["encoding"],
}


def readers():
    yield "Moot (chardet)", decode
    for name, detect in OTHERS.items():
        with contextlib.suppress(ImportError):
            module = importlib.import_module(name)
            yield name, lambda data, it=module, detect=detect: data.decode(detect(it, data) or "ascii")


def samples(language, encoding, length):
    """Random pieces of the consulting team's articles, each with something that is not ASCII."""
    files = sorted(KNOWLEDGE.glob("en/*.md" if language == "en" else "zh/*.md"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if len(line) >= max(LENGTHS)]
    if language == "en":
        lines = [re.sub(r'"(.*?)"', r"“\1”", line).replace("'", "’") for line in lines]
    else:
        lines = [to_script(line, language) for line in lines if len(re.findall(f"[{HAN}]", line)) > len(line) / 2]
    chance, found = random.Random(0), []
    while len(found) < SAMPLES:
        start = chance.randrange(len(line := chance.choice(lines)) - length + 1)
        with contextlib.suppress(UnicodeEncodeError):
            if not (text := line[start : start + length]).isascii():
                found.append((text.encode(encoding), text))
    return found


def is_read(read, data, text):
    with contextlib.suppress(Unreadable, UnicodeError, LookupError):
        return read(data) == text
    return False


def main():
    sets = [[samples(*case, length) for length in LENGTHS] for case in CASES]
    print(f"Per cent at {LENGTHS} characters | " + " | ".join(encoding for _, encoding in CASES))
    for name, read in readers():
        shares = [[100 * sum(is_read(read, *each) for each in one) / SAMPLES for one in case] for case in sets]
        print(f"{name} | " + " | ".join(", ".join(f"{share:.0f}" for share in case) for case in shares))


if __name__ == "__main__":
    main()
