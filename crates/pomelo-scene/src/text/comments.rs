//! Comments, which are kept as plain lines of text.

use pomelo_nodes::wgsl::tokens;

/// The text of the comments that `source` starts with.
pub fn leading(source: &str) -> String {
    let (mut rest, mut lines) = (source.trim_start(), Vec::new());
    loop {
        let length = if let Some(line) = rest.strip_prefix("//").and_then(|rest| rest.split('\n').next()) {
            lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end());
            2 + line.len()
        } else if rest.starts_with("/*") {
            // These nest, as they do in WGSL.
            let block = tokens(rest).next().map_or(rest, |(_, block)| block);
            lines.extend(block[2..].trim_end_matches("*/").lines().map(str::trim));
            block.len()
        } else {
            return lines.join("\n").trim_matches('\n').into();
        };
        rest = rest[length..].trim_start();
    }
}

/// `text` as comment lines.
pub fn lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.trim_end().lines().flat_map(|line| line.split('\r'));
    lines.map(str::trim_end).skip_while(|line| line.is_empty()).map(|line| {
        let gap = if line.is_empty() || line.starts_with('/') { "" } else { " " };
        format!("//{gap}{line}")
    })
}
