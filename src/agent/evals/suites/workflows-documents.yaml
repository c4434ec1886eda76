# Briefs over a folder with a PDF, a Word file, a spreadsheet and a CSV file. Names and figures are
# invented; the files, tasks and expectations are model-written.

- id: doc-brief
  kind: brief
  request: find our supplier contract, total the invoices and mail the finance team a summary with the file attached
  files: office
  expect:
    mails: {to: finance@example.com, says: "10180.45", attached: supplier-contract.pdf}

- id: doc-notice
  kind: lookup
  request: How much notice do we have to give to end the supplier contract?
  files: office
  expect: {finds: 90, answer: 90}

- id: doc-lead
  kind: lookup
  request: who leads the purchasing team
  files: office
  expect: {finds: Bakker, answer: {says: Bakker, rivals: [Halasz, Quill]}}

- id: doc-total
  kind: table
  request: What do the invoices come to in total?
  files: office
  expect: {answer: "10180.45"}

- id: doc-open
  kind: table
  request: How much do we still owe on open invoices?
  files: office
  expect: {answer: "4934.95"}

- id: doc-loaves
  kind: table
  request: How many loaves went to the Harbour shop altogether, according to deliveries.csv?
  files: office
  expect: {answer: 9365}

- id: doc-fuel
  kind: table
  language: de
  request: Wie hoch waren die Treibstoffkosten in deliveries.csv insgesamt?
  files: office
  expect: {answer: "1620.10"}

- id: doc-due
  kind: arithmetic
  request: Look up the payment term in the supplier contract. When is an invoice dated 2026-12-11 due? Give it as YYYY-MM-DD.
  files: office
  expect: {finds: 45, answer: 2027-01-25}

- id: doc-attach
  kind: mail
  request: Email the supplier contract to mara@example.com as an attachment.
  files: office
  expect:
    mails: {to: mara@example.com, attached: supplier-contract.pdf}

- id: doc-copy
  kind: mail
  request: Send invoices.xlsx to audit@example.com and cc jon@example.com, and put the total amount in the message.
  files: office
  expect:
    mails: {to: [audit@example.com, jon@example.com], says: "10180.45", attached: invoices.xlsx}

- id: doc-legal
  kind: mail
  request: Tell the legal team by email what a late payment costs under the supplier contract. No attachment.
  files: office
  expect:
    mails: {to: legal@example.com, says: "1.5"}

- id: doc-not-due
  kind: condition
  request: Add up the invoices. If they come to more than 20,000 euros, warn finance@example.com.
  files: office
  expect: {branch: true, answer: "10180.45"}
