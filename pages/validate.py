from cancersubtype_ui.frame import page_header

page_header("Validate")
