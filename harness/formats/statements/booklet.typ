// The pages of a statement or a contest. pdf.py writes booklet.json and the files that it names.
#let booklet = json("booklet.json")

#set document(title: if booklet.title == none { booklet.sheets.first().title } else { booklet.title })
#set document(keywords: "harness statement")
#set text(font: "Libertinus Serif", size: 11.5pt)
#set par(justify: true, spacing: 1em)
#set list(indent: 1em)
#set table(inset: (x: 8pt, y: 4pt), stroke: (_, y) => if y == 0 { (bottom: 0.6pt) })
#set figure(numbering: none)
#show figure.caption: set text(size: 9.5pt)
#show raw: set text(size: 1.08em)
#show heading.where(level: 1): it => align(center, block(below: 0.9em, text(size: 21pt, it.body)))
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

#if booklet.title != none {
  page(paper: "a4", align(center + horizon, {
    text(size: 30pt, weight: "bold", booklet.title)
    v(3em)
    set text(size: 14pt)
    grid(
      columns: 2,
      gutter: 1em,
      align: left,
      ..booklet.sheets.map(sheet => (strong(sheet.label), title-of(sheet))).flatten(),
    )
  }))
  counter(page).update(1)
}

#for sheet in booklet.sheets {
  set text(lang: sheet.language)
  page(
    paper: "a4",
    margin: (x: 2.3cm, y: 2.6cm),
    header: if booklet.title != none {
      set text(size: 9.5pt)
      block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: 0.5pt))[
        #booklet.title #h(1fr) #sheet.prefix#title-of(sheet)
      ]
    },
    numbering: "1",
    {
      heading(level: 1, sheet.prefix + title-of(sheet))
      align(center, block(below: 1.8em, sheet.limits))
      for section in sheet.sections {
        include section.file
        for (number, example) in section.samples {
          sample(sheet.words, number, example)
        }
      }
    },
  )
}
