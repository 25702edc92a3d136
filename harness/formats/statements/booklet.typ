// The pages of a statement, an editorial or a contest. docs/statements.md lists what booklet.json holds.
#let booklet = json("booklet.json")
#let cover = booklet.cover

#set document(title: booklet.title)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.6cm))
#set text(font: "Libertinus Serif", size: 11.5pt)
#set par(justify: true, spacing: 1em)
#set list(indent: 1em)
#set enum(indent: 1em)
#set table(inset: (x: 8pt, y: 4pt), stroke: (_, y) => if y == 0 { (bottom: 0.6pt) })
#set figure(numbering: none)
#show figure.caption: set text(size: 9.5pt)
#show raw: set text(size: 1.08em)
#show raw.where(block: true): set par(justify: false)
#show table.cell.where(align: auto): set align(left)
#show table: set par(justify: false)
#show heading.where(level: 1): set align(center)
#show heading.where(level: 1): set text(size: 21pt, hyphenate: false)
#show heading.where(level: 1): set par(justify: false)
#show heading.where(level: 1): set block(above: 2em, below: 0.8em)
#show heading.where(level: 2): set text(size: 14pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)

// A formula that is wider than the page is shrunk, so that its ends are not cut off.
#show math.equation.where(block: true): it => layout(room => {
  let width = measure(it).width
  if width <= room.width { return align(center, it) }
  scale(room.width / width * 100%, reflow: true, block(width: width, it))
})

#let title-of(sheet) = eval(sheet.title_markup, mode: "markup")

#let verbatim(content) = {
  set par(justify: false, leading: 0.5em)
  set text(size: 10.5pt)
  // A word that is wider than its box may break anywhere.
  show regex("\S{30,}"): word => word.text.clusters().map(box).join()
  raw(content.trim("\n", at: end), block: true)
}

#let caption(title) = text(weight: "bold", size: 10.5pt, title)

#let sample(words, number, example) = {
  let numbered(key) = caption(words.at(key) + " " + str(number))
  let length = example.input.len() + example.output.len() + example.conversation.len() * 30
  let is-wide = (example.input + example.output).split("\n").any(line => line.clusters().len() > 40)
  block(above: 1.2em, breakable: length > 400, if is-wide {
    // A line that wraps looks like two, so these get the whole width.
    grid(
      columns: 1fr,
      inset: 6pt,
      stroke: (_, y) => if calc.odd(y) { 0.6pt },
      numbered("sample_input"), verbatim(example.input),
      numbered("sample_output"), verbatim(example.output),
    )
  } else if example.conversation.len() == 0 {
    grid(
      columns: (1fr, 1fr),
      inset: (x: 6pt, y: 6pt),
      stroke: (_, y) => if y == 1 { 0.6pt },
      grid.header(numbered("sample_input"), numbered("sample_output")),
      verbatim(example.input), verbatim(example.output),
    )
  } else {
    grid(
      columns: (1fr, auto, 1fr),
      align: (left, center, right),
      caption(words.read), numbered("sample_interaction"), caption(words.write),
    )
    for (by-solution, lines) in example.conversation {
      align(if by-solution { right } else { left }, block(
        width: 55%, inset: 5pt, stroke: 0.6pt, spacing: 4pt, align(left, verbatim(lines)),
      ))
    }
  })
}

#let listing(code) = block(
  width: 100%, inset: 8pt, fill: luma(246), breakable: code.text.split("\n").len() > 25,
  align(left, text(size: 8.5pt, code)),
)

#let contents(sheet) = {
  set text(lang: sheet.language)
  heading(level: 1, sheet.prefix + title-of(sheet))
  if sheet.limits != none { align(center, block(below: 1.8em, sheet.limits)) }
  for section in sheet.sections {
    {
      show raw.where(block: true): listing
      include section.file
    }
    for (number, example) in section.samples {
      sample(sheet.words, number, example)
    }
  }
}

#let notice(size) = text(size: size, weight: "bold", upper(booklet.notice))

#let header(corner) = {
  set text(size: 9.5pt)
  set par(justify: false)
  block(inset: (bottom: 5pt), stroke: (bottom: 0.5pt), grid(
    columns: (1fr, auto), gutter: 2em, if cover != none { cover.title }, corner,
  ))
}

#if cover != none {
  page(align(center + horizon, {
    set par(justify: false)
    set text(size: 14pt)
    if cover.logo != none {
      block(below: 2.5em, image(cover.logo, width: 10cm, height: 4.5cm, fit: "contain"))
    }
    block(text(size: 30pt, weight: "bold", cover.title))
    if cover.subtitle != none { block(text(size: 18pt, cover.subtitle)) }
    if cover.date != none { block(cover.date) }
    if booklet.notice != none { block(above: 2em, notice(22pt)) }
    block(above: 3.5em, grid(
      columns: 2,
      column-gutter: 1em,
      row-gutter: if booklet.sheets.len() > 12 { 0.5em } else { 1em },
      align: left,
      ..booklet.sheets.map(sheet => (strong(sheet.label), title-of(sheet))).flatten(),
    ))
    if cover.author != none { block(above: 3.5em, text(size: 12pt, cover.author)) }
  }))
  counter(page).update(1)
}

#set page(numbering: "1")
#if booklet.notice != none {
  // Editorials are short, so one follows another on the same page.
  page(header: header(notice(9.5pt)), booklet.sheets.map(contents).join())
} else if cover == none {
  booklet.sheets.map(contents).join()
} else {
  let rules = if cover.rules == none { () } else { (cover.rules,) }
  for sheet in rules + booklet.sheets {
    page(header: header(sheet.prefix + title-of(sheet)), contents(sheet))
  }
}
