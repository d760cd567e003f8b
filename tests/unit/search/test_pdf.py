from pathlib import Path

import pytest

from moot_search.documents import DocumentError, read_document

# A Chinese font that is not embedded and has no ToUnicode map, as older producers write it.
FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
    "/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[0 -200 1000 900]>>>>]>>"
)
PICTURE = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def lines(*texts: str) -> str:
    return (
        "BT /F 12 Tf 20 TL 50 750 Td " + " ".join(f"<{text.encode('utf-16-be').hex()}> Tj T*" for text in texts) + " ET"
    )


def write(folder: Path, pages: list[str], trailer: str = "") -> Path:
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F {FONT}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    (path := folder / "guide.pdf").write_bytes((body + table + end).encode())
    return path


def test_wrapped_lines_are_joined_across_pages_without_the_margins(tmp_path: Path) -> None:
    first = "每位会员每年须缴付六百元，首次入会的人士另须缴付申"
    pages = [
        lines("会员手册", "年费是多少？", first, "1"),
        lines("会员手册", "请费用。", "可以退款吗？", "2"),
        lines("会员手册", "不可以。", "3"),
    ]
    assert [(p.title, p.text) for p in read_document(write(tmp_path, pages))] == [
        ("", "会员手册"),
        ("年费是多少？", first + "请费用。"),
        ("可以退款吗？", "不可以。"),
    ]


def test_a_scan_with_a_stamp_is_still_a_scan(tmp_path: Path) -> None:
    with pytest.raises(DocumentError, match=r"2 of its 2 pages are scanned.*OCR"):
        read_document(write(tmp_path, [PICTURE, f"{PICTURE} {lines('扫描件')}"]))


def test_an_encrypted_file_asks_for_the_password_to_be_removed(tmp_path: Path) -> None:
    key = "ab" * 32
    locked = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>/ID[<00><00>]"
    with pytest.raises(DocumentError, match="Remove the password"):
        read_document(write(tmp_path, [lines("秘密")], locked))


def test_a_file_that_was_cut_short_is_damaged(tmp_path: Path) -> None:
    path = write(tmp_path, [lines("年费")])
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(DocumentError, match="damaged"):
        read_document(path)
