//! Writes XML, in which any text stays text.

#[derive(Default)]
pub(super) struct Markup(pub String);

impl Markup {
    pub fn open(&mut self, name: &str) {
        self.0.extend(["<", name]);
    }

    pub fn attribute(&mut self, name: &str, value: &str) {
        self.0.extend([" ", name, "=\""]);
        self.text(value);
        self.0.push('"');
    }

    pub fn end_attributes(&mut self) {
        self.0.push('>');
    }

    pub fn close(&mut self, name: &str) {
        self.0.extend(["</", name, ">"]);
    }

    pub fn text(&mut self, text: &str) {
        let mut copied = 0;
        for (at, special) in
            text.match_indices(|c| matches!(c, '&' | '<' | '>' | '"' | ..' ' | '\u{fffe}' | '\u{ffff}'))
        {
            let escaped = match special {
                "&" => "&amp;",
                "<" => "&lt;",
                ">" => "&gt;",
                "\"" => "&quot;",
                // SVG shows a tab or a line break as a space, and XML does not allow the others.
                _ => " ",
            };
            self.0.extend([&text[copied..at], escaped]);
            copied = at + special.len();
        }
        self.0.push_str(&text[copied..]);
    }
}
