"""Hypothesis strategies for memory files."""

from hypothesis import strategies as st

LINES = [
    b"", b"", b"# T", b"## A", b"## Log", b"### B 2026-01-02", b"- a", b"- b lesson", b"- never",
    b"- 2026-01-01 c", b"  more", b"- [x](x.md)", b"- [y](y.md)", b"1. step", b"text", b"Label:",
    b"**Bold**", b"```", b"````", b"---", b"===", b"| a | b |", b"|---|---|", b"<!--", b"-->",
    b"> [old](MEMORY-overflow.md)", b"- ~~x~~", b"k: v", b"\xff\xfe", b"\x00\x1b[2J", b" ",
    b"<!-- memhook 0123abcd end {} 00000000 -->", "- 📌 é".encode(),
]  # fmt: skip

markdown_lines = st.lists(st.sampled_from(LINES), min_size=5, max_size=60)
_ends = st.sampled_from([b"\n", b"\n", b"\n", b"\r\n", b"\r\r\n", b""])
_pieces = st.tuples(st.sampled_from(LINES) | st.binary(max_size=6), _ends).map(b"".join)
any_file = st.tuples(
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.lists(_pieces, min_size=5, max_size=60).map(b"".join),
).map(b"".join)
