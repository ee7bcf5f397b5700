//! Cuts CSS into rules and settings. usvg's own reader gives up on the rest of a rule at a variable or a nested bracket.

pub struct Setting {
    pub name: String,
    pub value: String,
    pub is_important: bool,
    /// Whether usvg can find the end of the value.
    pub is_simple: bool,
}

#[derive(Default)]
pub struct Rule {
    /// Empty for a `style` attribute.
    pub selector: String,
    /// An at-rule, or one inside another. usvg applies neither.
    pub is_skipped: bool,
    pub settings: Vec<Setting>,
}

/// The text up to a brace or semicolon, without its comments.
struct Piece {
    text: String,
    end: char,
    is_simple: bool,
}

fn next_piece(rest: &mut &str) -> Piece {
    let mut piece = Piece { text: String::new(), end: ';', is_simple: true };
    let (mut letters, mut quote, mut depth, mut colons) = (rest.chars(), None, 0, 0);
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => {
                piece.is_simple &= quote.is_some();
                piece.text.extend([letter].into_iter().chain(letters.next()));
                continue;
            }
            _ if quote.is_some() => {
                piece.is_simple &= letter != ')' || depth == 0;
                quote = quote.filter(|&quote| letter != quote && letter != '\n');
            }
            '/' if let Some(comment) = letters.as_str().strip_prefix('*') => {
                letters = comment.split_once("*/").unwrap_or_default().1.chars();
                piece.text.push(' ');
                continue;
            }
            '"' | '\'' => quote = Some(letter),
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '{' | '}' | ';' => {
                piece.end = letter;
                break;
            }
            ':' => colons += 1,
            _ => piece.is_simple &= letter.is_alphanumeric() || letter.is_whitespace() || "#+-.,%_!".contains(letter),
        }
        piece.is_simple &= depth <= 1 && colons <= 1;
        piece.text.push(letter);
    }
    *rest = letters.as_str();
    piece
}

fn setting(piece: &Piece) -> Option<Setting> {
    let (name, value) = piece.text.split_once(':')?;
    let important = value.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
    let (name, value) = (name.trim(), important.map_or(value, |(value, _)| value).trim());
    let is_word = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    (is_word && !value.is_empty()).then(|| Setting {
        name: if name.starts_with("--") { name.into() } else { name.to_ascii_lowercase() },
        value: value.into(),
        is_important: important.is_some(),
        is_simple: piece.is_simple,
    })
}

/// In the order in which they start. The first holds the settings outside any braces, as in a `style` attribute.
pub fn rules(mut text: &str) -> Vec<Rule> {
    let (mut rules, mut open) = (vec![Rule::default()], Vec::new());
    while !text.is_empty() {
        let piece = next_piece(&mut text);
        if piece.end == '{' {
            let selector = piece.text.trim().to_owned();
            let is_skipped = !open.is_empty() || selector.starts_with('@');
            open.push(rules.len());
            rules.push(Rule { selector, is_skipped, settings: Vec::new() });
            continue;
        }
        rules[open.last().copied().unwrap_or(0)].settings.extend(setting(&piece));
        open.pop_if(|_| piece.end == '}');
    }
    rules
}
