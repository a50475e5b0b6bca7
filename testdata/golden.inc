{"formats", ""},
