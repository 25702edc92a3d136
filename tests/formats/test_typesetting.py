"""What a statement says is in its PDF and its page, or the build fails and names it."""

# ruff: noqa: RUF001, SIM905

import io
import re
import unicodedata

import pytest
from pypdf import PdfReader

from harness.errors import UsageError
from harness.formats.statements.body import read_body
from harness.formats.statements.filling import latex_title, split_title
from harness.formats.statements.page import as_page
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.sheet import Booklet, Sample, Sheet
from harness.formats.statements.words import words_or_english
from harness.model.limits import Limits
from harness.model.statement import Document, Span, Title, phrase_of

SIGNS = r"""
    \& &   \# #   \% %   \_ _   \$ $   \{ {   \} }   / /   , ,   ; ;   ! !   ? ?   @ @   < <   > >
    \le ≤   \leq ≤   \ge ≥   \ne ≠   \lt <   \gt >   \leqslant ≤   \ll ≪   \gg ≫   \approx ≈
    \equiv ≡   \not\equiv ≢   \sim ∼   \prec ≺   \succ ≻   \mid ∣   \nmid ∤   \bot ⊥   \pm ±
    \times ×   \cdot ⋅   \div ÷   \ast *   \circ ∘   \star ⋆   \oplus ⊕   \ominus ⊖   \otimes ⊗
    \odot ⊙   \cap ∩   \cup ∪   \sqcup ⊔   \bigcap ⋂   \bigcup ⋃   \bigoplus ⨁   \bigotimes ⨂
    \setminus \   \in ∈   \notin ∉   \ni ∋   \subset ⊂   \subseteq ⊆   \subsetneq ⊊   \supseteq ⊇
    \emptyset ∅   \land ∧   \lor ∨   \neg ¬   \And &   \forall ∀   \exists ∃   \to →   \gets ←   \mapsto ↦
    \Rightarrow ⇒   \Leftrightarrow ⇔   \uparrow ↑   \lfloor ⌊   \rfloor ⌋   \lceil ⌈   \rceil ⌉
    \langle ⟨   \rangle ⟩   \llbracket ⟦   \rrbracket ⟧   \ldots …   \cdots ⋯   \vdots ⋮   \infty ∞
    \sum ∑   \prod ∏   \int ∫   \partial ∂   \angle ∠   \alpha α   \pi π   \Sigma Σ   \lambda λ
""".split()
PLACES = (
    "{}",
    "x^{{a {} b}}",
    r"\frac{{a {} b}}{{c}}",
    r"\begin{{cases}} a {} b & c \end{{cases}}",
)
STRUCTURES = {
    r"1 \le a_{i,j} \le 2 \cdot 10^{18}": "1≤ai,j≤2⋅1018",
    r"\sum_{i=1}^{n} \binom{n}{i} \pmod{998\,244\,353}": "∑i=1n(ni)(mod998244353)",
    r"\left\lfloor \frac{a+b}{2} \right\rfloor \bmod m": "⌊a+b2⌋modm",
    r"\left\{ x \middle| x > 0 \right.": "{x|x>0",
    r"\max_{u} \operatorname{lcm}(u, v) + \log_2 n": "maxulcm(u,v)+log2n",
    r"\sqrt[3]{x} + \sqrt{y}": "3√x+√y",
    r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}": "(1234)",
    r"\begin{aligned} a &= b \\ c &= d \tag{7} \end{aligned}": "a=bc=d(7)",
    r"\underbrace{1 + 1}_{k} \overline{ab} \hat{x} \vec{v}": "1+1kabxv",
    r"f'(x) + g''(x)": "f′(x)+g′′(x)",
    r"{\rm xor} \mathbin{\&} {\tt ab} \mathbb{Z} \mathcal{O}": "xor&abZO",
    r"{a \over b} {n \choose k} {c \atop d}": "ab(nk)cd",
    r"\text{if $x$ is \#1} \mbox{or} \texttt{a\_b}": "ifxis#1ora_b",
    r'\texttt{"ab"} \verb|5/4|': "ab5/4",
    r"\boxed{a} \cancel{b} \textcolor{red}{c} \big( \overset{d}{=}": "abc(d=",
    r"a \\ b": "ab",
    r"90^\circ \quad [0, 1)": "90∘[0,1)",
}
PNG = b"\x89PNG\r\n\x1a\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def booklet(folder, source, suffix="tex", samples=0):
    document = Document("en", folder / f"statement.{suffix}")
    title, text = split_title(source, document)
    title = title or Title("T")
    body = read_body(title, text, document, folder, words_or_english("en"))
    examples = [Sample(f"70{number}", "0") for number in range(samples)]
    return Booklet(None, [Sheet(title.plain, None, "en", Limits(), body, examples, document.path)])


def text_of(booklet):
    """The letters of mathematics are made plain."""
    pages = PdfReader(io.BytesIO(as_pdf(booklet))).pages
    return unicodedata.normalize("NFKC", "\n".join(page.extract_text() for page in pages))


def drawn(folder, formulas, fence):
    source = "".join(f"Begin\n\n{fence}{formula}{fence}\n\nEnd\n\n" for formula in formulas)
    return re.findall(r"(?s)Begin(.*?)End", text_of(booklet(folder, source)))


@pytest.mark.parametrize("place", PLACES)
def test_every_sign_is_drawn_wherever_it_stands(tmp_path, place):
    commands, signs = SIGNS[::2], SIGNS[1::2]
    texts = drawn(tmp_path, [place.format(command) for command in commands], "$")
    for command, sign, text in zip(commands, signs, texts, strict=True):
        assert unicodedata.normalize("NFKC", sign) in text.replace("∗", "*"), command


@pytest.mark.parametrize("fence", ["$", "$$"])
def test_every_symbol_of_a_structure_is_drawn(tmp_path, fence):
    texts = drawn(tmp_path, STRUCTURES, fence)
    for (formula, symbols), text in zip(STRUCTURES.items(), texts, strict=True):
        for symbol in symbols:
            assert text.count(symbol) >= symbols.count(symbol), formula


@pytest.mark.parametrize(
    ("source", "suffix", "named"),
    [
        (r"$a \frobnicate b$", "tex", r"\frobnicate"),
        (r"$x$ and $a^$", "md", "$a^$"),
        ("$50% + x$", "md", "write \\%"),
        (r"\begin{equation}x\label{it}\end{equation} \eqref{it}", "tex", "reference to it"),
        (r"\mine{words}", "tex", r"\mine"),
        (r"\begin{tikzpicture}\draw (0,0);\end{tikzpicture}", "tex", "tikzpicture"),
        (r"\begin{quote}\nextsample\end{quote}", "tex", "nextsample"),
        ("$\\text{\U0001e8c4}$", "md", "U+1E8C4"),
        ("![](broken.png)", "md", "broken.png"),
        ("![](text.png)", "md", "text.png"),
    ],
)
def test_what_would_be_lost_is_named(tmp_path, source, suffix, named):
    (tmp_path / "broken.png").write_bytes(PNG)
    (tmp_path / "text.png").write_text("no picture")
    with pytest.raises(UsageError, match=re.escape(named)):
        as_pdf(booklet(tmp_path, source, suffix))


@pytest.mark.parametrize(
    ("source", "suffix", "order"),
    [
        ("Ash\n\n## Sample grader\n\nElm", "md", "Ash Elm 700 701"),
        ("Ash\n\n## Sample 1 explanation\n\nElm", "md", "Ash 700 701 Elm"),
        ("## Example\n\nAsh\n\n## Input\n\n## Notes\n\nElm", "md", "Ash 700 701 Elm"),
        ("Ash\n{{nextsample}}\nElm", "md", "Ash 700 Elm 701"),
        (r"Ash \nextsample Elm \remainingsamples Oak", "tex", "Ash 700 Elm 701 Oak"),
    ],
)
def test_where_the_samples_go(tmp_path, source, suffix, order):
    made = booklet(tmp_path, source, suffix, samples=2)
    for text in (text_of(made), as_page(made).decode()):
        assert re.findall(r"Ash|Elm|Oak|70\d", text) == order.split()


@pytest.mark.parametrize(
    ("source", "suffix"), [(r"\problemname{1. The $k$-th}", "tex"), ("# 1. The $k$-th\n", "md")]
)
def test_a_title_has_mathematics(tmp_path, source, suffix):
    made = booklet(tmp_path, source, suffix)
    assert made.sheets[0].title == "1. The k-th"
    assert text_of(made).replace(" ", "").startswith("1.Thek-th")
    assert re.search("<h1>1. The .*<mi>k</mi>.*-th</h1>", as_page(made).decode())
    document = Document("en", tmp_path / f"statement.{suffix}")
    assert latex_title(split_title(source, document)[0], document) == "1. The $k$-th"


def test_a_figure_has_the_number_by_which_the_text_calls_it(tmp_path):
    (tmp_path / "a.png").write_text(SVG)
    figure = r"\begin{figure}\includegraphics{a.png}\caption{%s}\end{figure}"
    source = (
        r"See \ref{z}. \illustration{0.3}{a.png}{"
        + "\n\nArt}"
        + figure % "Yak"
        + figure % r"Zebra\label{z}"
    )
    text = " ".join(text_of(booklet(tmp_path, source)).split())
    assert "See 2. Art Figure 1: Yak Figure 2: Zebra" in text


def test_a_pdf_becomes_a_drawing_in_a_page(tmp_path):
    (tmp_path / "a.pdf").write_bytes(as_pdf(booklet(tmp_path, "A picture")))
    page = as_page(booklet(tmp_path, r"\includegraphics{a}")).decode()
    assert '<img src="data:image/svg+xml' in page
    assert "<embed" not in page


def test_a_sentence_has_mathematics_but_a_price_is_none():
    assert phrase_of("If $n$ is even") == (
        Span("text", "If "),
        Span("math", "n"),
        Span("text", " is even"),
    )
    assert phrase_of("From $5 to $9") == (Span("text", "From $5 to $9"),)


def test_spaces_inside_the_dollars_still_make_a_formula(tmp_path):
    source = "`$ e $`, $ a * b * c $ and $d $ cost $5 or $6"
    page = as_page(booklet(tmp_path, source, "md")).decode()
    assert page.count("<math") == 2
    assert "<code>$ e $</code>" in page
    assert "cost $5 or $6" in page


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (r"\begin{wrapfigure}[5]{r}{0.3\textwidth}x\caption{Yak}\end{wrapfigure}", "Figure 1: Yak"),
        (
            r"\begin{table}\begin{tabular}{l}x\end{tabular}\caption{Yak}\label{t}\end{table}\ref{t}",
            "Table 1: Yak 1",
        ),
        (r"\begin{itemize}\item[(a)] Yak\end{itemize}", "(a) Yak"),
        (r"\fbox{Yak} \t{Elk}\texttrademark", "Yak ElkTM"),
    ],
)
def test_text_that_pandoc_alone_would_drop(tmp_path, source, words):
    assert words in " ".join(text_of(booklet(tmp_path, source)).split())
