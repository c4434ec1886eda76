"""Writes documents as office programs do."""

import docx
import openpyxl
import pptx
from fpdf import FPDF


def write_pdf(path, *pages):
    document = FPDF()
    document.set_font("helvetica", size=11)
    for text in pages:
        document.add_page()
        document.multi_cell(0, 6, text)
    document.output(str(path))


def write_word(path, heading, text, rows=()):
    document = docx.Document()
    document.add_heading(heading)
    document.add_paragraph(text)
    table = document.add_table(0, len(rows[0])) if rows else None
    for row in rows:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)
    document.save(path)


def write_sheets(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_slides(path, *titles):
    deck = pptx.Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    deck.save(path)
