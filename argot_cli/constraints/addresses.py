"""Where the URLs, e-mail addresses, file names and @names in a text end.

Chinese has no spaces, so a sentence often follows a name directly: @客服你们的服务太差了. Taking all of it for the name
would let one "@" shield any clause from an attack and from the restoring filter.
"""

import re
from collections.abc import Iterator

from argot_cli.language.lexicon import is_known_pair
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.script import to_simplified

_HAN = "\u3400-\u9fff"
"""A pattern with this range takes milliseconds to compile, so it is compiled only when a text needs it."""
_CHINESE = f"[{_HAN}]"

# Pronouns, adverbs of degree, negators and final particles: few clauses have none, and few names have one.
_CLAUSE_WORD = re.compile("[你您我他她这這很太真好不没沒是请請了吗嗎呢吧啊]")
_LONGEST_OPEN_NAME = 7
"""In Chinese characters, where nothing marks the name's end: 中华人民共和国."""
_LONGEST_NAME = 15
_SHORTEST_CLAUSE = 5
"""In characters, with clause words counted twice: 太差了 and 质量很差 are clauses, and 张太雷 is a name."""
_SHORTEST_BARE_CLAUSE = 3
"""In characters, straight after a host and with no space to end it: www.a.cn/加微信."""
_LONGEST_WORD = 4

_IN_EVERY_ADDRESS = re.compile(r"[./\\@＠]")
_URL_START = re.compile(r"(?i:https?://|ftp://|www\.)[!-~]+")
_URL_PART = rf"(?<=[/=#?&+_-])([{_HAN}]+)([!-~]*)"
_URL_GOES_ON = re.compile(r"[/=&]|[?#._+-][0-9A-Za-z]|\?\w{1,15}=")

# Only the usual endings count, since a dot also parts the syllables of a disguise: fu.wu.
_DOMAINS = "com|cn|net|org|edu|gov|io|cc|co|tv|hk|tw|jp|uk|info|biz|top|xyz|vip|app|dev|club|shop|site"
_EXTENSIONS = (
    "pdf|docx?|xlsx?|pptx?|wps|txt|md|csv|jsonl?|xml|html?|log|ini|ya?ml|jpe?g|png|gif|webp|svg|psd|mp[34]|wav|avi|mov"
    "|zip|rar|7z|gz|tar|exe|dll|apk|dmg|iso|py|js|java|cpp|php|sh|sql"
)
_ENDING = re.compile(rf"\.(?:({_EXTENSIONS})|{_DOMAINS})(?![0-9a-z])(?:[./:?][!-~]+)?", re.IGNORECASE | re.ASCII)
_STEM = rf"(?:([{_HAN}]{{1,{_LONGEST_WORD}}}[0-9_-]*)|[0-9A-Za-z_~./\\-]+)\Z"
_PATH = re.compile(r"(?<![\w/\\])(?:[A-Za-z]:|~|\.\.?)?(?:[/\\][\w.-]+){2,}", re.ASCII)

_AT_SIGN = re.compile("[@＠]")
_DOMAIN = (
    rf"(?:(?:[0-9A-Za-z-]{{1,63}}|[{_HAN}]{{1,{_LONGEST_OPEN_NAME}}})\.){{1,8}}"
    "(?:[A-Za-z]{2,63}|中[国國]|香港|台[湾灣]|公司|网[络址]|網[絡址])"
)
_LONGEST_MAILBOX = _LONGEST_STEM = 64
_LATIN_NAME = re.compile("[0-9A-Za-z_-]+")
_MAILBOX = rf"(?:[{_HAN}]{{1,4}}[0-9A-Za-z._]?|[0-9A-Za-z._%+-]*)\Z"
_NAME = re.compile(r"[\w-]{1,30}")
_NAME_BEFORE_CLAUSE = re.compile(r"\w{2,6}?(?=[你您])|\w(?![你您很太真不没沒])\w")
_QUOTING = ("//", "回复", "回覆")
_SPACES = (" ", "\t", "\xa0", "\u2005", "\u3000")
"""WeChat ends a name with U+2005. A line break is left out: it must count like the end of the text."""


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    """The spans of URLs, bare domains, file names, paths, e-mail addresses and @names. They may overlap."""
    if not _IN_EVERY_ADDRESS.search(text):
        return
    end = 0
    while url := _URL_START.search(text, end):
        end = _url_end(text, *url.span())
        yield url.start(), end
    for ending in _ENDING.finditer(text):
        stem = re.compile(_STEM).search(text, max(0, ending.start() - _LONGEST_STEM), ending.start())
        # A file may have a Chinese name. Before a domain's ending, Chinese is the sentence that leads up to it.
        if stem and (ending[1] or not stem[1]):
            yield stem.start(), ending.end()
    if "/" in text or "\\" in text:
        yield from map(re.Match.span, _PATH.finditer(text))
    for sign in _AT_SIGN.finditer(text):
        if domain := re.compile(_DOMAIN).match(text, sign.end()):
            mailbox = re.compile(_MAILBOX).search(text, max(0, sign.start() - _LONGEST_MAILBOX), sign.start())
            yield (mailbox or sign).start(), domain.end()
        elif name_end := _name_end(text, sign.start()):
            yield sign.start(), name_end


def _url_end(text: str, start: int, end: int) -> int:
    """Extend a URL over the Chinese segments of its path and query, up to the first clause."""
    has_path = text[start:end].replace("://", "").count("/") > 1
    while part := re.compile(_URL_PART).match(text, end):
        is_value = text[end - 1] == "=" and text[end - 2] != "="
        spaced = text.startswith(_SPACES, part.end())
        closed = is_value or _URL_GOES_ON.match(text, part.end(1)) or (has_path and spaced)
        if _is_clause(part[1], bool(closed), _SHORTEST_CLAUSE if has_path or spaced else _SHORTEST_BARE_CLAUSE):
            break
        end, has_path = part.end(), has_path or "/" in part[2]
    return end


def _name_end(text: str, sign: int) -> int | None:
    """Where the name after an at sign ends, if one follows it."""
    name = _NAME.match(text, sign + 1)
    if name is None:
        return None
    has_colon = text.startswith((":", "："), name.end())
    if has_colon and text.endswith(_QUOTING, 0, sign):
        return name.end()
    closed = has_colon or text.startswith((*_SPACES, "@", "＠"), name.end())
    latin = _LATIN_NAME.match(text, *name.span())
    # The sign stands inside a word, as in 质@量.
    if not latin and (len(name[0]) == 1 or (not closed and is_known_pair(text[sign - 1 : sign], name[0][0]))):
        return None
    if (closed or not latin) and not _is_clause(name[0], closed):
        return name.end()
    first = latin or _NAME_BEFORE_CLAUSE.match(text, *name.span())
    return first.end() if first else None


def _is_clause(run: str, closed: bool, shortest: int = _SHORTEST_CLAUSE) -> bool:
    """Whether a run of characters is too long, or too like a sentence, for a name.

    `closed` says that something marks its end as a name's, such as the space that an app puts after an @name. A short
    run is then a name whatever it says, as in @我不是药神. An open run of at least `shortest` characters must be a
    noun phrase to count as a name.
    """
    chinese = "".join(re.findall(_CHINESE, run))
    length = len(chinese)
    clause_words = len(_CLAUSE_WORD.findall(run))
    if closed:
        return length > (_LONGEST_OPEN_NAME + 1 if clause_words else _LONGEST_NAME)
    if length > _LONGEST_OPEN_NAME or (clause_words > 0 and length + clause_words >= _SHORTEST_CLAUSE):
        return True
    return length >= shortest and not _is_noun_phrase(to_simplified(chinese))


def _is_noun_phrase(chinese: str) -> bool:
    """Whether it ends in a noun, and has no verb after its last 的. It is cut by backward maximum matching.

    A disguised word is in no dictionary, so a clause that ends in one is still a clause.
    """
    rest = chinese.rpartition("的")[2]
    classes: list[str] = []
    while rest:
        word = next(filter(word_class, (rest[-size:] for size in range(_LONGEST_WORD, 1, -1))), rest[-1])
        classes.append(word_class(word) if classes or len(word) > 1 else "")
        rest = rest.removesuffix(word)
    return classes[:1] == ["n"] and "v" not in classes
