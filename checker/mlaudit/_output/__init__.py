"""What views share: the document, its renderers, and the wording of figures, findings and reports."""
