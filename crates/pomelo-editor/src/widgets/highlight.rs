//! Shader text in colour.

use egui::text::LayoutJob;
use egui::{TextFormat, TextStyle, Ui};
use pomelo_nodes::wgsl::{Token, tokens};

use crate::theme::Palette;

const KEYWORDS: [&str; 15] = [
    "fn", "let", "var", "const", "struct", "return", "if", "else", "for", "while", "loop", "break", "continue", "true",
    "false",
];

fn is_type(word: &str) -> bool {
    let is_sized = |stem: &str| word.strip_prefix(stem).is_some_and(|rest| rest.starts_with(['2', '3', '4']));
    matches!(word, "f32" | "i32" | "u32" | "bool" | "array" | "float" | "int" | "uint" | "void")
        || is_sized("vec")
        || is_sized("float")
        || is_sized("mat")
        || word.starts_with(char::is_uppercase)
}

/// `wrong_line`, counted from 1, is marked as having an error.
pub fn highlight(ui: &Ui, code: &str, wrong_line: Option<usize>) -> LayoutJob {
    let (palette, font) = (Palette::of(ui), TextStyle::Monospace.resolve(ui.style()));
    let (mut job, mut line, mut pieces) = (LayoutJob::default(), 1, tokens(code).peekable());
    while let Some((token, piece)) = pieces.next() {
        let color = match token {
            Token::Comment => palette.weak,
            Token::Number => palette.orange,
            Token::Word if KEYWORDS.contains(&piece) => palette.violet,
            Token::Word if is_type(piece) => palette.green,
            Token::Word if pieces.peek().is_some_and(|(_, next)| *next == "(") => palette.blue,
            _ => palette.text,
        };
        let mut format = TextFormat::simple(font.clone(), color);
        if wrong_line == Some(line) && !piece.contains('\n') {
            (format.background, format.underline) = (palette.error.gamma_multiply(0.2), (1.0, palette.error).into());
        }
        job.append(piece, 0.0, format);
        line += piece.matches('\n').count();
    }
    if code.is_empty() {
        job.append("", 0.0, TextFormat::simple(font, palette.text));
    }
    job
}
