"""What pages share. A page is one HTML file, with its styles, scripts and data inside it."""
