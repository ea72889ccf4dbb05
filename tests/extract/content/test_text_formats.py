"""How the main text is written. Markdown is judged by what a real renderer makes of it."""

import random
from html import escape

import pytest
import turbohtml
from markdown_it import MarkdownIt

from tests.extract.pages import PROSE, SITE, article, read

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Its own guard against script links would hide ours.
RENDERER.validateLink = lambda url: True
OPENING = {
    "plain": f"How peat forms\n\n{PROSE}\n\n",
    "markdown": f"# How peat forms\n\n{PROSE}\n\n",
}


def written(markup, text_format="markdown", **more):
    text = read(body=article(text=f"<p>{PROSE}</p>{markup}"), text=text_format, **more)["text"]
    assert text.startswith(OPENING[text_format])
    return text.removeprefix(OPENING[text_format])


@pytest.mark.parametrize(
    ("markup", "markdown", "plain"),
    [
        (
            "<h2>Moss<a href=#moss>¶</a></h2><p>It is <b>wet</b>.",
            "## Moss\n\nIt is **wet**.",
            "Moss\n\nIt is wet.",
        ),
        (
            "<ul><li>Fen<ul><li>Rich</ul><li>Bog</ul>",
            "- Fen\n  - Rich\n- Bog",
            "- Fen\n  - Rich\n- Bog",
        ),
        ("<ol start=3><li>Cut<li>Dry</ol>", "3. Cut\n4. Dry", "3. Cut\n4. Dry"),
        (
            "<p>See <a href=../fens title=Fens>the fens</a> of the east.",
            f"See [the fens]({SITE}/fens) of the east.",
            "See the fens of the east.",
        ),
        (
            "<p>Do <a href='javascript:alert(1)'>not</a> run this.",
            "Do not run this.",
            "Do not run this.",
        ),
        ("<p>Wet<br><br> <br>Cold<p>&nbsp;<ul><li></ul><h2></h2>", "Wet\n\nCold", "Wet\n\nCold"),
        ("<p>Water&shy;logged\x1b ground", "Waterlogged ground", "Waterlogged ground"),
        (
            "<pre><code class=language-py>if a:\n  <span class=comment># b</span></code></pre>",
            "```py\nif a:\n  # b\n```",
            "if a:\n  # b",
        ),
        (
            "<div class=highlight-sh><table><tr><td class=linenos><pre>1</pre><td><pre>ls</pre>",
            "```sh\nls\n```",
            "ls",
        ),
        (
            "<table><caption>Depths</caption><tr><th colspan=2>Bog<th>Metres"
            "<tr><td rowspan=2>Clara<td>east<td>10<tr><td>west<td>8</table>",
            "Depths\n\n| Bog |  | Metres |\n| --- | --- | --- |\n| Clara | east | 10 |\n"
            "|  | west | 8 |",
            "Depths\n\nBog\t\tMetres\nClara\teast\t10\n\twest\t8",
        ),
        (
            "<table><tr><td><h2>Moss</h2>Wet<td>Cold</table>",
            "## Moss\n\nWet\n\nCold",
            "Moss\n\nWet\n\nCold",
        ),
    ],
)
def test_structure(markup, markdown, plain):
    assert written(markup) == markdown
    assert written(markup, "plain") == plain


def test_links_follow_the_base_element_and_are_text_where_no_url_is_known():
    markup = "<p>See <a href=fens>the fens</a> of the east."
    assert f"({SITE}/east/fens)" in written(markup, head="<base href=/east/>")
    assert written(markup, url=None) == "See the fens of the east."


def test_a_ragged_table_does_not_outgrow_its_page():
    markup = f"<table><tr>{'<th colspan=999>a' * 300}{'<tr><td>b' * 300}</table>"
    assert len(written(markup)) < len(markup)


def test_a_long_base_url_does_not_multiply_the_page():
    head = f"<base href=/{'a' * 1_000_000}/>"
    assert written("<p>Go <a href=b>on</a> and on." * 100, head=head).count("](") == 10


PIECES = r"""<script>alert(1)</script> <img/src=x/onerror=y> [a](javascript:b) ![a](b)
<javascript:a> [a]: [^1] &lt; &#60; & <!-- --> <b> ``` ~~~ ` `` * ** _ __ ~ ~~ # ## > - + 1. 2)
= === --- | \ ! [ ] ( ) < : " peat moss é 湿 :-: |-|"""
WORDS = [*PIECES.split(), " ", " ", " ", "    ", "\n", "\n\n", "\t", "\r", "\f", "\xa0", "\u2028"]
TAGS = """p p div h2 h3 blockquote pre code code b i em strong del s sup sub kbd span dl dt dd a a a
ul ol li li br hr table tr td th caption details summary var samp tt u mark"""
HREFS = [
    *("javascript:a", " JaVa\tScript:a", "data:text/html,a", "vbscript:a", "file:///a", "#a", ""),
    *("/a b", "/a)[b](javascript:c)", "/a\\", "//b.invalid/?a=<b>|&copy;`", "/`a`", '/a"b'),
]


def made_markup(chance, depth=0):
    if depth > 3 or chance.random() < 0.15 * depth:
        text = escape("".join(chance.choices(WORDS, k=chance.randint(1, 4))))
        # The parser turns a carriage return into a line feed, unless it is a reference.
        return text.replace("\r", "&#13;")

    def inner():
        return "".join(made_markup(chance, depth + 1) for _ in range(chance.randint(1, 3)))

    tag, word = chance.choice(TAGS.split()), escape(chance.choice(WORDS))
    attributes = (
        f'href="{escape(chance.choice(HREFS))}" title="{word}" onclick=a class="language-{word}" '
        f'start="{word}" align="{word}" colspan={chance.randint(0, 2)}'
    )
    if tag == "table":
        return f"<table><tr><th {attributes}>{inner()}<th>a<tr><td>{inner()}<td>b</table>"
    return f"<{tag} {attributes}>{inner()}</{tag}>"


def made_nest(chance):
    """Text in a chain of blocks, each of which changes how a line must begin."""
    blocks = chance.choices(["ul><li", "ol><li", "blockquote", "dl><dd", "table><td"], k=2)
    leaf = chance.choice(["pre", "pre><code", "code", "h2", "p", "a href=/a"])
    text = chance.choices(
        ["a", "&#13;", "\n", "&#12;", "&#x2028;", "&#x85;", escape("<img a>")], k=5
    )
    return "".join(f"<{tag}>" for tag in [*blocks[chance.randint(0, 1) :], leaf]) + "".join(text)


def check_safe(markup):
    page = article(text=f"<p>{PROSE}</p>{markup}")
    markdown = read(body=page, text="markdown")["text"]
    tokens = RENDERER.parse(markdown)
    for token in [*tokens, *(child for block in tokens for child in block.children or ())]:
        assert token.type not in ("html_block", "html_inline", "image"), markdown
        if token.type == "link_open":
            assert token.attrs["href"].startswith("https://"), markdown
    shown = turbohtml.parse(RENDERER.render(markdown)).text
    # Plain text shows what was kept, with list markers that a renderer makes no text of.
    if "<li" not in page:
        kept = read(body=page, text="plain")["text"]
        assert "".join(shown.split()) == "".join(kept.split()), markdown


@pytest.mark.parametrize("seed", range(4))
def test_what_was_text_stays_text_and_no_link_runs_a_script(seed):
    chance = random.Random(seed)
    for _ in range(100):
        check_safe(made_markup(chance))
        check_safe(made_nest(chance))


def test_a_carriage_return_does_not_end_a_block_of_code():
    markdown = written("<ul><li><pre>a&#13;&lt;img src=x onerror=y&gt;</pre></ul>")
    assert "<code>a\n&lt;img src=x onerror=y&gt;\n</code>" in RENDERER.render(markdown)


FRACTION = "<mfrac><mn>3</mn><mn>4</mn></mfrac>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> or 10<sup>-3</sup> or 2<sup>n+1</sup>", "10^6 or 10^-3 or 2^(n+1)"),
        ("CO<sub>2</sub> on the 1<sup>st</sup>", "CO2 on the 1st"),
        ("1<sup>1</sup>/<sub>2</sub> for $19<sup>99</sup>", "1 1/2 for $19.99"),
        (f"<math>{FRACTION}</math>", r"$\frac{3}{4}$"),
        (
            "<math><msqrt><msubsup><mi>x</mi><mi>i</mi><mn>10</mn></msubsup></msqrt></math>",
            r"$\sqrt{x_i^{10}}$",
        ),
        (
            f"<span class=katex><span class=katex-mathml><math><semantics>{FRACTION}"
            r"<annotation encoding=application/x-tex>\tfrac34</annotation></semantics></math>"
            "</span><span class=katex-html aria-hidden=true>43</span></span>",
            r"$\tfrac34$",
        ),
        (
            "<span class=mwe-math-element><span style='display: none'>"
            r"<math alttext='{\displaystyle a_{1}}'><mi>a</mi></math></span>"
            r"<img class=mwe-math-fallback-image-inline alt='{\displaystyle a_{1}}'></span>",
            "$a_{1}$",
        ),
        (r"<img class=latex alt='\pi r^2'>", r"$\pi r^2$"),
        (r"<span class=MathJax>x2</span><script type=math/tex>x^2</script>", "$x^2$"),
        (r"\(a_1\) and $\alpha_2$ for $5 or $6", r"$a_1$ and $\alpha_2$ for $5 or $6"),
    ],
)
@pytest.mark.parametrize("text_format", ["plain", "markdown"])
def test_numbers_and_formulas_keep_their_meaning(markup, text, text_format):
    assert written(f"<p>It is {markup} here.", text_format) == f"It is {text} here."


def test_a_footnote_does_not_join_a_number():
    assert written("<p>Cut in 1950<sup><a href=#n>2</a></sup>.", "plain") == "Cut in 1950[2]."


@pytest.mark.parametrize("tex", ["<img src=x onerror=y>", "[a](javascript:b)", "`", "a|b", "*a*"])
def test_a_formula_holds_nothing_that_a_renderer_acts_on(tex):
    formula = f'<math alttext="{escape(tex)}"></math>'
    markup = f"<p>{formula} <code>&lt;b></code><table><tr><th>{formula}<th>a<tr><td>b<td>c</table>"
    shown = turbohtml.parse(RENDERER.render(written(markup)))
    assert not shown.select("img, a, b, em")
    assert shown.select("th")[1].text == "a"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            "<pre><code data-lang=go><span><span style='user-select:none'>1</span>c := 1\n</span>"
            "<span><span class=ln>2</span>d := <span>2</span></span></code></pre>",
            "```go\nc := 1\nd := 2\n```",
        ),
        (
            "<div class=language-py><button>Copy</button><span class=lang>py</span><pre>a\n\n\nb"
            "</pre><div aria-hidden=true><span>1</span><br><span>2</span></div></div>",
            "```py\na\n\n\nb\n```",
        ),
        (
            "<figure><figcaption><span>bog.py</span><span class=sr-only>Window</span></figcaption>"
            "<pre data-language=python><div><div>a</div></div><div><div>\n</div></div><div>b</div>",
            "bog.py\n\n```python\na\n\nb\n```",
        ),
        ("<div>Run <code>cut\nturf</code> now.</div>", "Run `cut turf` now."),
        ("<div><code>start\n  stop</code></div>", "```\nstart\n  stop\n```"),
        (
            "<ul role=tablist><li><a role=tab href=#a>pip</a><li><a role=tab href=#b>uv</a></ul>"
            "<div id=a role=tabpanel><pre>a</pre></div><div id=b hidden><pre>b</pre></div>",
            "**pip**\n\n```\na\n```\n\n**uv**\n\n```\nb\n```",
        ),
        (
            "<div class=tabs><input type=radio><label for=a>pip</label><input type=radio>"
            "<label for=b>uv</label></div><div><div><pre>a</pre></div><div><pre>b</pre></div>",
            "**pip**\n\n```\na\n```\n\n**uv**\n\n```\nb\n```",
        ),
        (
            "<details class=dropdown><summary>More</summary><p>It is wet.</details>",
            "**More**\n\nIt is wet.",
        ),
        (
            "<h3><button aria-expanded=false aria-controls=a>Is it wet?</button></h3>"
            "<div id=a hidden>It is.</div>",
            "### Is it wet?\n\nIt is.",
        ),
        (
            "<div class='admonition warning'><p class=admonition-title>Careful<p>It is deep.</div>",
            "> **Careful**\n>\n> It is deep.",
        ),
        ("<div class='alert alert-danger'>It is deep.</div>", "> **Danger**\n>\n> It is deep."),
        (
            "<div><h2 id=moss>Moss</h2><a href=#moss><span class=sr-only>Section titled Moss"
            "</span></a></div><p>It is wet.",
            "## Moss\n\nIt is wet.",
        ),
    ],
)
def test_the_parts_of_a_manual(markup, markdown):
    assert written(markup) == markdown


def test_plain_text_has_blank_lines_in_a_row_only_in_code():
    markup = "<div><p>Wet<br></div><div> <br></div><ul><li><p>Cold</ul><pre>a\n\n\nb</pre>"
    assert written(markup, "plain") == "Wet\n\n- Cold\n\na\n\n\nb"


@pytest.mark.parametrize("text_format", ["plain", "markdown"])
def test_sections_give_their_headings_anchor_and_place(text_format):
    markup = (
        "<section id=fens><h2>Fens 🌱</h2><p>Rich.<h3 id=east>In the <b>east</b></h3><pre># a</pre>"
        "</section><a name=bogs></a><h2>Bogs</h2><p>Poor.<h2>Moors</h2><p>High."
    )
    record = read(body=article(text=f"<p>{PROSE}</p>{markup}"), text=text_format)
    top = "How peat forms"
    assert [(each["headings"], each["anchor"]) for each in record["sections"]] == [
        ([top], None),
        ([top, "Fens 🌱"], "fens"),
        ([top, "Fens 🌱", "In the east"], "east"),
        ([top, "Bogs"], "bogs"),
        ([top, "Moors"], None),
    ]
    chunks = [record["text"][each["start"] : each["end"]] for each in record["sections"]]
    assert "\n\n".join(chunks) == record["text"]
    assert chunks[3].removeprefix("## ") == "Bogs\n\nPoor."


def test_text_before_any_heading_is_a_section_too():
    record = read(body=f"<p>{PROSE}</p>", text="plain")
    assert record["sections"] == [{"headings": [], "anchor": None, "start": 0, "end": len(PROSE)}]
    assert read(body=article())["sections"] == []


def boxed(title, name):
    return (
        f'<div class="heading-wrapper"><h2 id={name}>{title}</h2>'
        f'<a href="#{name}"><span class=sr-only>Section titled {title}</span></a></div>'
    )


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (boxed("Share", "share") + "<p>Pass it on.", "## Share\n\nPass it on."),
        (
            boxed("See also", "also") + "<ul><li><a href=/fen>Fens</a></ul>",
            f"## See also\n\n- [Fens]({SITE}/fen)",
        ),
        ("<a href=#m><h2 id=m>Moss</h2></a><p>It is wet.", "## Moss\n\nIt is wet."),
        ("<h2 id=m>Moss<a href=#m>Permalink</a></h2><p>It is wet.", "## Moss\n\nIt is wet."),
        ("<h2 id=l><a href=#l>Link it</a></h2><p>It is wet.", "## Link it\n\nIt is wet."),
        ("<div><a class=jump-link href=#q>Jump to search</a><p>It is wet.</div>", "It is wet."),
        (
            "<div class=intro><h2>Start</h2><p>Begin with a spade and a pair of good boots.</div>"
            "<div class=login><h2>Sign</h2><p>Write your name in the book at the gate.</div>",
            "## Start\n\nBegin with a spade and a pair of good boots.\n\n"
            "## Sign\n\nWrite your name in the book at the gate.",
        ),
        ("<aside class=box--danger><p>It burns.</aside>", "It burns."),
        ("<div class=TIP><p>Dry it.</div>", "> **Tip**\n>\n> Dry it."),
        ("<div class=note><h3 id=s>Sods</h3><p>Dry them.</div>", "> ### Sods\n>\n> Dry them."),
        (
            "<section><h2 id=u><a href=#u>Uses</a></h2></section><h3>Fuel</h3><p>It burns.",
            "## Uses\n\n### Fuel\n\nIt burns.",
        ),
        ("<h2 id=m>Moss<a class=headerlink href=#m>⚓</a></h2><p>Wet.", "## Moss\n\nWet."),
        ("<p>Add 1<span class=sr-only>/</span>2 of it.", "Add 1/2 of it."),
        ("<p class=warning>It burns.", "> **Warning**\n>\n> It burns."),
        ("<div class=callout data-callout-type=tip>Dry it.</div>", "> **Tip**\n>\n> Dry it."),
        (
            "<div class='admonitionblock note'><table><tr><td><i></i><td>Dry it.</table></div>",
            "> **Note**\n>\n> Dry it.",
        ),
        (
            "<pre data-language=diff><div class=del>wet</div><div class=ins>dry</div></pre>",
            "```diff\n- wet\n+ dry\n```",
        ),
        ("<pre><table><tr><td>1<td>cut\n<tr><td>2<td>3\n</table></pre>", "```\ncut\n3\n```"),
        ("<pre><span data-line>cut</span><span data-line>dry</span></pre>", "```\ncut\ndry\n```"),
        ("<div><b>JavaScript</b><pre class=language-js>cut</pre></div>", "```js\ncut\n```"),
        ("<figure class='highlight go'><pre>cut</pre></figure>", "```go\ncut\n```"),
        ("<pre class=language-objective-c>cut</pre>", "```objective-c\ncut\n```"),
        (
            "<button data-bs-toggle=tab data-bs-target=#n>npm</button><div id=n><p>Cut.</div>",
            "**npm**\n\nCut.",
        ),
        (
            "<button role=tab id=a>Fen</button><button role=tab id=b>Bog</button>"
            "<div role=tabpanel aria-labelledby=b>Sour.</div>"
            "<div role=tabpanel aria-labelledby=a>Rich.</div>",
            "**Bog**\n\nSour.\n\n**Fen**\n\nRich.",
        ),
        ("<p>So log<sub>2</sub>8 is 10<sup> <i>0</i></sup>.", r"So log\_2 8 is 10^0."),
        (r"<p>So \(a_1 < b * c\) holds.", "So $a_1 < b * c$ holds."),
        (r"<p>\begin{align} a_1 &= b \end{align}", r"$$\begin{align} a_1 &= b \end{align}$$"),
        (r"<p>So <span class='source-inline tex'>$ \pi_1 $</span> is.", r"So $\pi_1$ is."),
    ],
)
def test_what_further_generators_write(markup, markdown):
    assert written(markup) == markdown


def test_a_page_of_short_cards_keeps_them_beside_its_one_long_line():
    cards = "".join(f"<article><p>Step {n}</p><div>Cut and dry.</div></article>" for n in "123")
    hero = "<div><h1>Peat</h1><div>All that there is to know about cutting your own.</div></div>"
    text = read(body=f"<main><div>{hero}</div><div>{cards}</div></main>", text="plain")["text"]
    assert text.count("Cut and dry.") == 3


@pytest.mark.parametrize(
    "markup",
    [
        "<section id=comments><h2>Comments</h2><p>{}</section>",
        "<article id=pagination><h2>Comments</h2><p>{}</article>",
        "<div class=nav><h6>Comments</h6><p>{}</div>",
        "<h2 class=share>Comments</h2><div><p>{}</div>",
    ],
)
def test_no_name_outweighs_a_heading_with_its_text(markup):
    sentence = "One begins with the sign {}, and runs to the end of its line."
    text = written(markup.format(sentence.format("<code>#</code>")), "plain")
    assert text == f"Comments\n\n{sentence.format('#')}"


def test_a_policy_keeps_what_it_says_of_cookies():
    sentence = "We use cookies to remember your settings between visits."
    assert written(f"<h2>Storage</h2><p>{sentence}", "plain") == f"Storage\n\n{sentence}"


def test_a_short_page_keeps_its_only_passage_whatever_that_is_called():
    body = f"<div class=menu><h2>Dinner</h2><p>{PROSE}</div><footer><p>{PROSE[::-1]}</footer>"
    assert read(body=body, text="plain")["text"] == f"Dinner\n\n{PROSE}"
