//! What may be typed into a number field: `1,5`, `2 * (3 + 4)`, `sqrt(2) / 2`.

const DEEPEST: usize = 32;

pub fn evaluate(text: &str) -> Option<f32> {
    let text = text.to_lowercase().replace(',', ".").replace('−', "-").replace('×', "*").replace('°', "");
    let mut reader = Reader { rest: &text, depth: 0 };
    let number = reader.sum()? as f32;
    (reader.rest.trim().is_empty() && number.is_finite()).then_some(number)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl Reader<'_> {
    fn eat(&mut self, word: &str) -> bool {
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        loop {
            match () {
                _ if self.eat("+") => sum += self.product()?,
                _ if self.eat("-") => sum -= self.product()?,
                _ => return Some(sum),
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        loop {
            match () {
                _ if self.eat("*") => product *= self.factor()?,
                _ if self.eat("/") => product /= self.factor()?,
                _ => return Some(product),
            }
        }
    }

    fn factor(&mut self) -> Option<f64> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        let factor = match () {
            _ if self.eat("-") => -self.factor()?,
            _ if self.eat("+") => self.factor()?,
            _ => {
                let base = self.atom()?;
                if self.eat("^") { base.powf(self.factor()?) } else { base }
            }
        };
        self.depth -= 1;
        Some(factor)
    }

    fn bracketed(&mut self) -> Option<f64> {
        self.sum().filter(|_| self.eat(")"))
    }

    fn atom(&mut self) -> Option<f64> {
        match () {
            _ if self.eat("(") => self.bracketed(),
            _ if self.eat("sqrt(") => Some(self.bracketed()?.sqrt()),
            _ if self.eat("pi") => Some(std::f64::consts::PI),
            _ => {
                let text = self.rest.trim_start();
                let belongs = |&(at, letter): &(usize, char)| match letter {
                    '+' | '-' => text[..at].ends_with('e'),
                    _ => letter.is_ascii_digit() || matches!(letter, '.' | 'e'),
                };
                let (number, rest) = text.split_at(text.char_indices().take_while(belongs).count());
                self.rest = rest;
                number.parse().ok()
            }
        }
    }
}
