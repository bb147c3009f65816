- id: plainly-check
  name: plainly check
  description: Report sentences and words that are hard to read.
  entry: plainly check
  language: python
  files: \.(md|markdown|mdx|txt|html?|docx)$
  require_serial: true
