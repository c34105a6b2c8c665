"""Markdown to HTML, for Markdown as it is found: mixed with HTML and kramdown, or plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tasks.sources.blocks import ends_sentence
from tasks.sources.html import INLINE_TAGS

# markdown-it copies the rest of a paragraph at each mark, so a long one is read in pieces.
_PIECE = re.compile(r".{1,4000}\Z|.{3000,8000}?(?:\n|[.!?] )|.{1,8000}", re.DOTALL)

_BREAK = "<pre></pre>"
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=]|#).{0,20000}?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL,
)
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*(?:\n(?!\[\^).+|\n+(?: {4}|\t).+)*", re.MULTILINE)
# kramdown's and pandoc's attributes and fences, Liquid and Hugo tags, and admonition openers.
_DIRECTIVE = re.compile(
    r"\{:[^{}\n]*\}|\{[#.][A-Za-z][^{}\n]{0,200}\}|\{%[^{}\n]{0,400}%\}|\{\{[<%][^{}\n]{0,400}\}\}"
    r"|^(?:\^|:::.*|!!! .*|\*\[[^\]\n]{1,40}\]:.*)$|(?<=^> )\[![A-Z]+\]",
    re.MULTILINE,
)
_LETTERED_LIST = re.compile(r"\{:[^{}\n]{0,80}type=\"[aA]\"")
_WIKI_HEADING = re.compile(r"^(={2,6}) ?([^=\n]{1,200}?) ?\1$", re.MULTILINE)
# Wrapping can leave a spaced dash at the start of a line, where Markdown sees a list.
_WRAPPED_DASH = re.compile(r"^(?![-*+\s])(.{50,}[a-z,])\n- (?=[a-z].*(?:\n(?![-*+] )|\Z))", re.M)

_TAG = re.compile(r"</?([A-Za-z][\w:-]*)(?:\s(?:[^<>\"]|\"[^\"]{0,100000}+\"){0,2000}+)?/?>")
_BLOCK_TAGS = frozenset(block_names) | {"pre", "script", "style", "textarea", "noscript", "video"}
_VOID_TAGS = frozenset(["br", "hr", "img", "wbr", "input", "meta", "link", "col", "source"])
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|<![A-Za-z][^<>]*>|<\?[^<>]*>", re.DOTALL)
_HAS_MARKUP = re.compile(r"[\\`*_\[<&~]")
# What Markdown would damage: TeX, a gap, an address, and the sign in 2*3*4.
_VERBATIM = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?![\s$])[^$\n]{1,400}(?<![\s\\])\$(?!\d)|\\\([^\n]{1,400}?\\\)"
    r"|_{3,}(?![^\W_])(?<![^\W_]___)|(?<=[a-z]):\/\/[^\s<>\]\"]*[\w/]|(?<=[\d)])\*(?=[\w(])"
    r"|(?<=\b[A-Za-z])\*(?=[\w(])"
)
_CELL_GAP = re.compile(r"(?<=[^\s.!?])(?:\t+| {3,}| ?\| ?)(?=\S)")
_CODE = re.compile(r"[;{}]$|^(?:def|import|from|return|class|for|if|[$#>]|//) |\w\(.*\):?$| = ")


@dataclass
class _Document:
    tags: frozenset[str]  # the names that are HTML here; `<pad>` or `x<y and z>0` is text
    env: dict[str, Any] = field(default_factory=dict)  # markdown-it's link references


def to_html(markdown: str) -> str:
    markdown = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", markdown))
    markdown = _WIKI_HEADING.sub(lambda found: f"{'#' * len(found[1])} {found[2]}", markdown)
    markdown = _WRAPPED_DASH.sub(r"\1 - ", markdown)
    closed = {name.lower() for name in re.findall(r"</([A-Za-z][\w:-]*)\s*>", markdown)}
    document = _Document(frozenset(closed | _VOID_TAGS))
    document.env["tags"] = document.tags
    return "".join(_blocks(markdown, _parser(html=True), document))


@cache
def _parser(html: bool) -> MarkdownIt:
    # An indented block is far more often a paragraph of plain text than code.
    parser = MarkdownIt("commonmark", {"html": html, "breaks": True, "maxNesting": 20})
    parser.enable(["table", "strikethrough"]).disable(["code", "html_inline"])
    parser.inline.ruler.before("escape", "verbatim", _verbatim)
    parser.inline.ruler.before("autolink", "tag", _tag)
    return parser


def _verbatim(state: StateInline, silent: bool) -> bool:
    if found := _VERBATIM.match(state.src, state.pos, state.posMax):
        if not silent:
            state.pending += found[0]
        state.pos = found.end()
    return bool(found)


def _tag(state: StateInline, silent: bool) -> bool:
    found = _TAG.match(state.src, state.pos, state.posMax)
    if not found or found[1].lower() not in state.env["tags"]:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _blocks(markdown: str, parser: MarkdownIt, document: _Document) -> Iterator[str]:
    tokens: list[Token] = []
    parser.block.parse(markdown, parser, document.env, tokens)
    lines = markdown.split("\n")
    in_table = False
    for place, token in enumerate(tokens):
        if token.tag == "table":
            in_table = token.nesting > 0
            yield _BREAK
        elif in_table or token.type == "hr":
            continue
        elif token.type == "fence":
            yield _BREAK
        elif token.type == "html_block":
            yield from _html_block(token.content, document)
        elif token.type == "inline" and token.map:
            is_code = _is_indented_code(lines[token.map[0] : token.map[1]])
            yield _BREAK if is_code else _inline(token.content, document)
        elif token.type == "ordered_list_open" and token.map and token.level == 0:
            last = lines[max(token.map[0], token.map[1] - 2) : token.map[1]]
            yield '<ol type="a">' if _LETTERED_LIST.search("".join(last)) else "<ol>"
        elif token.markup in ("-", "=") and token.type.startswith("heading"):
            # A rule typed straight under a paragraph does not make it a heading.
            text = tokens[place + token.nesting].content
            tag = "p" if "\n" in text or text.endswith(".") else token.tag
            yield f"<{tag}>" if token.nesting > 0 else f"</{tag}>"
        else:
            tag = "div" if token.tag == "p" else token.tag  # a `p` would be closed by inner tags
            yield f"<{tag}>" if token.nesting > 0 else f"</{tag}>"


def _html_block(html: str, document: _Document) -> Iterator[str]:
    """Keep the tags that make blocks, and read what is between them as Markdown."""
    html, done = _COMMENT.sub("", html), 0
    for tag in _TAG.finditer(html):
        if tag[1].lower() in _BLOCK_TAGS - INLINE_TAGS:
            yield from _between_tags(html[done : tag.start()], document)
            yield tag[0]
            done = tag.end()
    yield from _between_tags(html[done:], document)


def _between_tags(text: str, document: _Document) -> Iterator[str]:
    if text := text.strip():
        yield from _blocks(re.sub(r"\n[ \t]+", "\n", text), _parser(html=False), document)


def _is_indented_code(lines: list[str]) -> bool:
    indented = all(line.startswith(("    ", "\t")) for line in lines)
    return (
        indented
        and any(_CODE.search(line.strip()[-200:]) for line in lines)
        and not (ends_sentence(lines[-1].rstrip()))
    )


def _is_table_row(line: str) -> bool:
    """A row typed with tabs, spaces or bars between its cells."""
    if line.startswith("|") and line.endswith("|"):
        return True
    gaps = len(_CELL_GAP.findall(line))
    return gaps >= 2 and len(line.split()) < 3 * gaps + 2 and not ends_sentence(line)


def _inline(text: str, document: _Document) -> str:
    lines = (line.strip() for line in _COMMENT.sub("", _DIRECTIVE.sub("", text)).split("\n"))
    # A kramdown definition, ": text" under its term, is read as a list entry.
    text = "\n".join(
        f"• {line[2:]}" if line.startswith(": ") else line
        for line in lines
        if not _is_table_row(line)
    )
    if text.startswith("$$") and text.endswith("$$"):
        return _BREAK
    if text.startswith("![") and re.search(r"\)\n([*_])[^\n]*\1\Z", text[-600:]):
        return ""  # a picture with its caption in italics
    if not _HAS_MARKUP.search(text):
        return escape(text, quote=False).replace("\n", "<br>")
    parser = _parser(html=False)
    return "".join(
        parser.renderer.renderInline(  # type: ignore[attr-defined]
            parser.parseInline(piece, document.env)[0].children, parser.options, document.env
        )
        for piece in _PIECE.findall(text)
    )
