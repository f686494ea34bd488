//! A PLY file's header, respelt line by line as the library knows it.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::Header;

use super::rows::{INDICES, Row, place};
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::plain::{bad_line, keyword, lines};

pub(super) const END: &str = "end_header";

/// Where the header's last word ends. In UTF-16 there is no such run of bytes, and no binary part either.
pub(super) fn length(file: &[u8]) -> usize {
    let starts_line = |start: usize| file[..start].iter().rfind(|&&byte| byte != b' ' && byte != b'\t');
    let mut starts = (0..file.len()).filter(|&start| file[start..].starts_with(END.as_bytes()));
    starts
        .find(|&start| matches!(starts_line(start), Some(b'\n' | b'\r')))
        .map_or(file.len(), |start| start + END.len())
}

pub(super) fn parse(text: &str) -> Result<Header> {
    let (parser, mut tidy, mut lines) = (Parser::<Row>::new(), "ply\n".to_owned(), lines(text));
    ensure!(lines.next().is_some_and(|(_, line)| line.eq_ignore_ascii_case("ply")), "it does not begin with \"ply\"");
    let (mut is_text, mut has_elements) = (false, false);
    for (number, line) in lines {
        let (word, rest) = keyword(line);
        has_elements |= word == "element";
        let respelt = match word {
            "format" => {
                is_text = keyword(rest).0 == "ascii";
                format!("format {} 1.0", keyword(rest).0)
            }
            "property" => property(rest, is_text),
            "element" | "comment" | END => line.to_owned(),
            // Programs sign their files in many ways. Among the properties, a line that is lost would shift the columns.
            _ if !has_elements => continue,
            _ => line.to_owned(),
        };
        parser.read_header_line(&respelt).map_err(|_| bad_line(number, line, "this is no line of a PLY header"))?;
        tidy.extend([&respelt, "\n"]);
        if line == END {
            let fault =
                |error| format!("its header is not valid ({})", format!("{error}").lines().next().unwrap_or(""));
            return parser.read_header(&mut Reader::new(tidy.as_bytes())).map_err(fault).map_err(Fault::invalid);
        }
    }
    Err(Fault::new(ErrorKind::Truncated, "the file is cut short: it has no \"end_header\""))
}

fn property(declaration: &str, is_text: bool) -> String {
    let (mut list, (mut kind, mut name)) = (String::new(), keyword(declaration));
    if kind == "list" {
        list = format!("list {} ", keyword(name).0);
        (kind, name) = keyword(keyword(name).1);
    }
    let is_used = place(name).is_some() || INDICES.contains(&name) || name == "texcoord";
    // NumPy has types that PLY lacks. Any type will do for text, and one of the same size for what is passed over.
    let kind = match kind {
        "int64" | "uint64" if is_text || !is_used => "double",
        "half" | "float16" if is_text || !is_used => "ushort",
        _ => kind,
    };
    // The library takes only plain names, which must differ.
    let plain = || name.bytes().fold("other".to_owned(), |plain, byte| plain + &format!("{byte:02x}"));
    format!("property {list}{kind} {}", if is_used { name.to_owned() } else { plain() })
}
