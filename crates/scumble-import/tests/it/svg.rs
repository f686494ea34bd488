//! SVG files: their place and names, what is left out, and files that are odd or broken.

use std::io::Write;

use glam::DVec3;
use scumble_import::ErrorKind::{Invalid, Limit, Syntax, Truncated};
use scumble_scene::Content;

use crate::fixture::*;

pub fn svg(body: &str) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 200 100\">\n{body}\n</svg>")
}

pub fn zipped(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(file).unwrap();
    encoder.finish().unwrap()
}

fn shapes(loaded: &Loaded) -> Vec<(Option<&str>, &Content)> {
    let all = loaded.scene.nodes().map(|node| (loaded.scene.name(node).unwrap(), loaded.scene.content(node).unwrap()));
    all.filter(|(_, content)| content.is_drawable()).collect()
}

#[test]
fn a_drawing_is_upright_centred_and_one_tall() {
    let loaded = load("a.svg", svg(r#"<g transform="translate(10)"><rect width="40" height="20"/></g>"#).as_bytes());
    let bounds = loaded.unwrap().scene.bounds();
    assert!(bounds.min.abs_diff_eq(DVec3::new(-0.9, 0.3, 0.0), 1e-6), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(DVec3::new(-0.5, 0.5, 0.0), 1e-6), "{bounds:?}");
}

#[test]
fn a_file_gives_the_same_shapes_however_it_was_saved() {
    let clean = svg(r#"<circle id="café" cx="50" cy="50" r="4e1"/>"#);
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let declared = format!("<?xml version='1.0' encoding='UTF-8'?>{clean}");
    let files = [
        ("A.SVG", format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")).into_bytes()),
        ("a.svg", format!("\n<?xml version=\"1.0\"?>\n<!DOCTYPE svg>\n{clean}").into_bytes()),
        ("a.svg", clean.replace(" xmlns=\"http://www.w3.org/2000/svg\"", "").into_bytes()),
        ("a.svg", utf16),
        ("a.svg", declared.into_bytes()),
        ("a.svgz", zipped(clean.as_bytes())),
    ];
    let expected = load("a.svg", clean.as_bytes()).unwrap();
    assert_eq!(shapes(&expected)[0].0, Some("café"));
    for (name, file) in files {
        assert_eq!(shapes(&load(name, &file).unwrap()), shapes(&expected));
    }
}

#[test]
fn each_unsupported_feature_is_one_warning_that_names_it() {
    let defs = r#"<filter id="f"><feGaussianBlur stdDeviation="2"/></filter>"#;
    let square = |attributes: &str| format!(r#"<rect width="20" height="20" {attributes}/>"#);
    let uses = [
        (square(r#"filter="url(#f)""#), "filters are not supported"),
        (square(r#"style="mix-blend-mode: multiply""#), "blend modes are not supported"),
        (square(r#"vector-effect="non-scaling-stroke""#), "non-scaling strokes are not supported"),
        ("<foreignObject/>".into(), "foreignObject elements are not supported"),
        ("<g><animateTransform/></g>".into(), "animations are not supported"),
        (r#"<text y="20" font-family="Comic Sans">Hi</text>"#.into(), r#"font "Comic Sans" is not loaded"#),
        (r#"<image width="9" height="9" href="no such.png"/>"#.into(), r#"image "no such.png" not found"#),
    ];
    for (element, warning) in uses {
        let warnings = load("a.svg", svg(&format!("{defs}{element}{element}")).as_bytes()).unwrap().warnings();
        assert!(matches!(&warnings[..], [only] if only.starts_with(&format!("a.svg: {warning}"))), "{warnings:?}");
    }
    let plain = load("a.svg", svg(&format!("{defs}<text y='20' font-family='Arial, sans-serif'>Hi</text>")).as_bytes());
    assert_eq!(plain.as_ref().unwrap().warnings(), [""; 0]);
    assert!(!plain.unwrap().scene.bounds().is_empty());
}

#[test]
fn masks_and_patterns_past_their_depth_are_a_warning() {
    let masked = format!("{}<rect width='9' height='9'/>{}", "<g mask='url(#m)'>".repeat(9), "</g>".repeat(9));
    let masks = format!("<mask id='m'><rect width='9' height='9' fill='#fff'/></mask>{masked}");
    let pattern = |n| {
        format!(
            "<pattern id='p{n}' width='1' height='1'><rect width='9' height='9' fill='url(#p{}) red'/></pattern>",
            n + 1
        )
    };
    let patterns = format!("{}<rect width='9' height='9' fill='url(#p0)'/>", (0..5).map(pattern).collect::<String>());
    for (body, warning) in [(masks, "a.svg: masks more than 8 deep"), (patterns, "a.svg: patterns more than 4 deep")] {
        let warnings = load("a.svg", svg(&body).as_bytes()).unwrap().warnings();
        assert!(matches!(&warnings[..], [only] if only.starts_with(warning)), "{warnings:?}");
    }
}

#[test]
fn what_masks_patterns_and_gradients_multiply_is_refused() {
    let doubling = |name: &str, property: &str, levels: usize| {
        let level = |n: usize| {
            let user = format!("<rect width='9' height='9' {property}='url(#a{})'/>", n - 1);
            format!("<{name} id='a{n}' width='1' height='1'>{user}{user}</{name}>")
        };
        (1..levels).map(level).collect::<String>()
    };
    let row = "<rect width='9' height='9'/>".repeat(400);
    let gradients = format!(
        "<linearGradient id='g'><stop/></linearGradient><g id='row'>{row}</g><g fill='url(#g)'>{}</g>",
        "<use href='#row'/>".repeat(400)
    );
    let cases = [
        (doubling("mask", "mask", 40), "max-nodes"),
        (doubling("pattern", "fill", 40), "max-nodes"),
        (doubling("mask", "mask", 20), "more than a million"),
        (gradients, "more than 100000"),
    ];
    for (body, cause) in cases {
        let error = load("a.svg", svg(&body).as_bytes()).map(drop).unwrap_err();
        assert!(error.kind() == Limit && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let message = "a.svg: line 3, column 1: expected 'g' tag, not 'svg'";
    assert_error(load("a.svg", svg("<g>").as_bytes()), Syntax, message);
    assert_error(load("a.svg", b"<svg><g>"), Truncated, "a.svg: the file ends before its XML does");
    assert_error(load("a.svg", b"<html/>"), Invalid, r#"a.svg: this is not SVG: its root element is "html""#);
    assert_error(load("a.svg", b"<svg width='0' height='0'/>"), Invalid, "a.svg: SVG has an invalid size");
}

#[test]
fn nesting_of_any_depth_loads_or_is_refused() {
    let nested = |depth: usize| {
        let body = format!("{}<rect width='9' height='9'/>{}", "<g opacity='0.9'>".repeat(depth), "</g>".repeat(depth));
        load("a.svg", svg(&body).as_bytes())
    };
    assert_eq!(shapes(&nested(1000).unwrap()).len(), 1);
    assert_eq!(nested(500_000).map(drop).unwrap_err().kind(), Limit);
}

#[test]
fn extreme_numbers_neither_hang_nor_panic() {
    for number in ["0", "-1", "1e-30", "1e-7", "1e9", "1e17", "1e38"] {
        let body = format!(
            r#"<path d="M0 0C{number} 5 9 {number} 9 9A{number} 9 0 1 1 50 50" stroke="red" stroke-dasharray="3"/>
            <circle r="40" stroke="red" stroke-width="{number}" stroke-linejoin="round"/>
            <circle r="40" stroke="red" stroke-dasharray="{number}" stroke-dashoffset="{number}"/>
            <rect width="9" height="9" transform="scale({number}) skewX({number})"/>"#
        );
        match load("a.svg", svg(&body).as_bytes()) {
            Ok(loaded) => assert!(loaded.scene.bounds().size().max_element() <= 2.0 + 1e-6),
            Err(error) => assert_eq!(error.kind(), Invalid, "{error}"),
        }
    }
}
