//! CSS in SVG files: colours, the cascade, variables, transforms and lengths, against values worked out by hand.

use std::sync::Arc;

use glam::DVec2;
use scumble_import::ErrorKind::Limit;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Content, Paint, PathShape};

use crate::fixture::*;
use crate::svg::svg;

const RED: [u8; 4] = [255, 0, 0, 255];
const LIME: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Loads a body in which `<R` begins a square of side 10.
fn drawing(body: &str) -> Loaded {
    load("a.svg", svg(&body.replace("<R", "<rect width='10' height='10'")).as_bytes()).unwrap()
}

fn paths(loaded: &Loaded) -> Vec<Arc<PathShape>> {
    let contents = loaded.scene.nodes().map(|node| loaded.scene.content(node).unwrap());
    contents.filter_map(|content| if let Content::Path(shape) = content { Some(shape.clone()) } else { None }).collect()
}

fn bytes(color: Color) -> [u8; 4] {
    let encoded =
        |linear: f32| if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    [encoded(color.r), encoded(color.g), encoded(color.b), color.a].map(|value| (value * 255.0).round() as u8)
}

/// The colour of each fill and stroke; of a gradient, the first.
fn colors(loaded: &Loaded) -> Vec<[u8; 4]> {
    let first = |paint: &Paint| match paint {
        Paint::Color(color) => *color,
        Paint::Gradient(gradient) => gradient.stops[0].1,
        _ => Color::TRANSPARENT,
    };
    let paths = paths(loaded);
    paths.iter().flat_map(|shape| shape.outlines()).map(|(_, _, paint)| bytes(first(paint))).collect()
}

#[track_caller]
fn assert_colors(body: &str, expected: &[[u8; 4]]) {
    let loaded = drawing(body);
    let found = colors(&loaded);
    let is_near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1);
    assert!(is_near && found.len() == expected.len(), "{body}: found {found:?}, expected {expected:?}");
    assert_eq!(loaded.warnings(), [""; 0], "{body}");
}

/// The left, top, right and bottom of what is drawn, in the units of the view box.
fn extent(loaded: &Loaded) -> [f64; 4] {
    let bounds = loaded.scene.bounds();
    let place = |x: f64, y: f64| DVec2::new(100.0 + 100.0 * x, 50.0 - 100.0 * y);
    let (min, max) = (place(bounds.min.x, bounds.max.y), place(bounds.max.x, bounds.min.y));
    [min.x, min.y, max.x, max.y]
}

#[track_caller]
fn assert_extent(body: &str, expected: [f64; 4]) {
    let loaded = drawing(body);
    let found = extent(&loaded);
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01), "{body}: found {found:?}");
    assert_eq!(loaded.warnings(), [""; 0], "{body}");
}

#[test]
fn every_colour_syntax_holds_wherever_a_colour_goes() {
    let cases = [
        ("RED", RED),
        ("#F008", [255, 0, 0, 136]),
        ("rebeccapurple", [102, 51, 153, 255]),
        ("rgb(255 0 0 / 50%)", [255, 0, 0, 128]),
        ("rgba(100%, 0%, 0%, .25)", [255, 0, 0, 64]),
        ("rgb(calc(200 + 55) none 0)", RED),
        ("hsl(0.5turn 100% 50%)", [0, 255, 255, 255]),
        ("hsla(120, 100%, 25%, 1)", [0, 128, 0, 255]),
        ("hwb(240 20% 20%)", [51, 51, 204, 255]),
        ("lab(50 0 0)", [119, 119, 119, 255]),
        ("lch(54.29% 106.84 40.86deg)", RED),
        ("oklab(62.8% 0.2249 0.1258)", RED),
        ("oklch(0.452 0.3132 264.05)", BLUE),
        ("color(display-p3 0.9175 0.2003 0.1386)", RED),
        ("color(display-p3 0 1 0)", LIME),
        ("color(srgb-linear 0.2159 0 1)", [128, 0, 255, 255]),
        ("#f00 icc-color(press, 0, 1, 1, 0)", RED),
        ("light-dark(red, blue)", RED),
        ("color-mix(in srgb, red 25%, blue)", [64, 0, 191, 255]),
        ("color-mix(in srgb, red 20%, 20% blue)", [128, 0, 128, 102]),
        ("color-mix(in srgb, currentColor 40%, transparent)", [0, 255, 0, 102]),
        ("color-mix(in hsl longer hue, red, blue)", LIME),
        ("rgb(from #102030 b g calc(r * 2) / 0.2)", [48, 32, 32, 51]),
        ("hsl(from red calc(h + 240) s l)", BLUE),
        ("currentcolor", LIME),
        ("Canvas", [255; 4]),
    ];
    for (color, expected) in cases {
        let body = format!(
            "<style>.a {{ fill: {color} }}</style>
            <g color='oklch(0.8664 0.2948 142.5)'>
                <linearGradient id='g'><stop stop-color='{color}'/><stop offset='1'/></linearGradient>
                <R fill='{color}'/><R style='fill: none; stroke: {color}'/><R class='a'/><R fill='url(#g)'/>
                <R fill='url(#none) {color}'/><g style='color: {color}'><R fill='currentColor'/></g>
            </g>"
        );
        assert_colors(&body, &[expected; 6]);
    }
    assert_colors("<g style='color-scheme: dark'><R fill='light-dark(red, blue)'/></g>", &[BLUE]);
}

#[test]
fn an_invalid_value_gives_way_to_the_next_and_is_a_warning() {
    let loaded = drawing(
        "<R style='fill: red; fill: shiny(1)'/><R fill='lime' style='fill: shiny(1)'/><g fill='blue'><R fill='shiny(1)'/></g>",
    );
    assert_eq!(colors(&loaded), [RED, LIME, BLUE]);
    assert_eq!(loaded.warnings(), [r#"a.svg: fill "shiny(1)" is invalid or not supported; it is left out"#]);
}

#[test]
fn selectors_match_as_in_a_browser() {
    let cases = [
        (":root", "111"),
        ("rect:nth-child(2)", "010"),
        ("g > :nth-last-of-type(odd)", "101"),
        (":nth-child(2 of .x)", "001"),
        ("rect:not(.y, #c)", "010"),
        (":is(#c, .y)", "101"),
        ("g:has(> #c) :where(.x)", "101"),
        (".y + rect", "010"),
        (".y ~ *", "011"),
        ("[data-k^='ab'], [data-k='ZZ' i]", "011"),
        ("[data-k=zz]", "001"),
        ("#top .x:last-child", "001"),
        (".a\\:b", "100"),
        ("rect:hover, rect::before, #c", "001"),
    ];
    for (selector, matched) in cases {
        let body = format!(
            "<style>{selector} {{ fill: red }}</style>
            <g id='top'><R class='x y a:b'/><!-- --><R data-k='abc'/><R id='c' class='x' data-k='zz'/></g>"
        );
        assert_colors(&body, &matched.chars().map(|it| if it == '1' { RED } else { BLACK }).collect::<Vec<_>>());
    }
}

#[test]
fn the_strongest_declaration_wins() {
    let cases = [
        ("#a { fill: red } rect.b { fill: blue }", ""),
        (".b { fill: blue } .b { FILL: /* last */ red }", ""),
        ("rect { fill: red !important } #a { fill: blue }", "fill: blue"),
        ("#a { fill: blue !important }", "fill: red ! important"),
        ("#a { fill: blue }", "fill: red"),
        ("rect { fill: red } :where(#a) { fill: blue }", ""),
        ("rect { fill: red } @layer base { #a { fill: blue } }", ""),
        ("@layer x, y; @layer y { rect { fill: red } } @layer x { #a { fill: blue } }", ""),
        ("@layer x { rect { fill: red !important } } #a { fill: blue !important }", ""),
        ("rect { fill: red } @media (prefers-color-scheme: dark) { rect { fill: blue } }", ""),
        ("@media print, screen and (min-width: 150px) and (50px &lt; height &lt;= 100px) { rect { fill: red } }", ""),
        ("rect { fill: red } @media not all, (max-width: 10em) { rect { fill: blue } }", ""),
        ("@supports (fill: oklch(0 0 0)) and (not (fill: nothing)) { rect { fill: red } }", ""),
        ("svg { .b { fill: blue; &amp;#a { @media screen { fill: red } } } rect:hover { fill: blue } }", ""),
        ("svg { fill: red } rect { fill: inherit }", ""),
    ];
    for (sheet, style) in cases {
        assert_colors(&format!("<R id='a' class='b' fill='lime' style='{style}'/><style>{sheet}</style>"), &[RED]);
    }
    assert_colors(
        "<style media='print'>rect { fill: blue }</style><g fill='red'><R style='fill: initial'/></g>",
        &[BLACK],
    );
}

#[test]
fn variables_inherit_and_fall_back() {
    let body = "<style>:root { --ink: red; --rgb: 0 0 255; --same: var(--ink) } .a { fill: var(--ink) }</style>
        <R class='a'/><g style='--ink: lime'><R class='a'/><R fill='var(--same)'/></g>
        <R style='fill: rgb(var(--rgb)/var(--alpha, 1))'/><R fill='var(--a, var(--b, lime))'/>
        <R style='--a: var(--b); --b: var(--a); fill: var(--a, blue)'/>";
    assert_colors(body, &[RED, LIME, RED, BLUE, LIME, BLUE]);

    let unset = drawing("<g fill='blue'><R fill='red' style='fill: var(--lost)'/></g>");
    assert_eq!(colors(&unset), [BLUE]);
    assert_eq!(unset.warnings(), [r#"a.svg: fill "var(--lost)" needs a variable that is not set; it is left out"#]);
}

#[test]
fn what_a_use_shows_inherits_from_the_use() {
    let body = "<use href='#pair' style='--a: red' color='blue'/><use href='#pair' style='--a: blue' color='red'/>
        <symbol id='pair'><R fill='var(--a)'/><use href='#one'/></symbol>
        <defs><R id='one' fill='color-mix(in srgb, currentColor, currentColor)'/></defs>";
    assert_colors(body, &[RED, BLUE, BLUE, RED]);

    let cycle = drawing("<g id='a' font-size='2em'><R/><use href='#a'/></g>");
    assert_eq!(colors(&cycle), [BLACK]);
    assert_eq!(cycle.warnings(), [r#"a.svg: a use of "a" lies within that element; it is left out"#]);
}

#[test]
fn transforms_take_units_origins_and_boxes() {
    let cases = [
        ("transform: translate(1in, 50%)", [116.0, 60.0, 126.0, 70.0]),
        ("transform: translateX(2em) scaleY(200%)", [52.0, 20.0, 62.0, 40.0]),
        ("transform: translate3d(calc(10% - 5px), 0, 9px)", [35.0, 10.0, 45.0, 20.0]),
        ("transform: rotate(0.5turn); transform-origin: center", [170.0, 80.0, 180.0, 90.0]),
        ("transform: rotateY(180deg); transform-origin: 50px top", [70.0, 10.0, 80.0, 20.0]),
        ("transform: scale(2); transform-box: fill-box; transform-origin: center", [15.0, 5.0, 35.0, 25.0]),
        ("transform: scale(2) translate(100%); transform-box: fill-box", [40.0, 10.0, 60.0, 30.0]),
        ("scale: 2; translate: 100px; rotate: 90deg", [60.0, 40.0, 80.0, 60.0]),
        ("transform: none", [20.0, 10.0, 30.0, 20.0]),
    ];
    for (style, expected) in cases {
        assert_extent(&format!("<R x='20' y='10' style='{style}'/>"), expected);
    }
    let nested = "<style>g, rect { transform-box: fill-box; transform-origin: right bottom; scale: 2 }</style>
        <defs><g id='a'><R x='50' y='50'/></g></defs><use href='#a' x='100'/>";
    assert_extent(nested, [120.0, 20.0, 160.0, 60.0]);
}

#[test]
fn geometry_and_lengths_come_from_css() {
    assert_extent("<circle r='1' style='cx: 25%; cy: 3rem; r: min(20px, 1in)'/>", [30.0, 28.0, 70.0, 68.0]);
    assert_extent(
        "<style>rect { x: 5px; width: calc(100% - 2 * 5px); height: 10vh }</style><rect/>",
        [5.0, 0.0, 195.0, 10.0],
    );
    assert_extent(r#"<path d='M0 0h1v1z' style='d: path("M10 20h30v40z")'/>"#, [10.0, 20.0, 40.0, 60.0]);
    let line = "<g style='font: bold 10px serif; --w: 2'><path d='M10 50h20' stroke='red' stroke-width='calc(var(--w) * 1em)'/></g>";
    assert_extent(line, [10.0, 40.0, 30.0, 60.0]);
}

#[test]
fn what_is_dropped_is_named_unless_it_could_not_show() {
    let cases = [
        ("<style>rect:unheard-of { fill: red }</style>", "rect:unheard-of"),
        ("<style>@import url(theme.css);</style>", "theme.css"),
        ("<style>@font-face { font-family: A; src: url(a.woff) }</style>", "@font-face"),
        ("<style>@media (scent: rose) { rect { fill: red } }</style>", "scent"),
        ("<R style='animation: spin 1s'/>", "animations"),
        ("<R style='offset-path: ray(45deg)'/>", "offset-path"),
        ("<R style='transform: perspective(9px)'/>", "perspective"),
        ("<R style='filter: blur(2px)'/>", "filters"),
        ("<R fill='url(#lost)'/>", "#lost"),
        ("<use href='icons.svg#pump'/>", "icons.svg#pump"),
        ("<flowRoot><flowPara>Hi</flowPara></flowRoot>", "flowRoot"),
    ];
    for (body, name) in cases {
        let warnings = drawing(body).warnings();
        assert!(matches!(&warnings[..], [only] if only.contains(name)), "{body}: {warnings:?}");
    }
    let quiet = "<style>div { text-shadow: 1px 1px red } rect { cursor: pointer; transition: fill 1s; filter: none }
        @keyframes unused { to { opacity: 0 } }</style><title>A</title><x:note xmlns:x='urn:x'/>
        <R style='-inkscape-font-specification: Sans; line-height: 1.25; text-shadow: none; enable-background: new;'/>";
    assert_colors(quiet, &[BLACK]);
}

/// The work that CSS may take is in proportion to the file, so these load only if each element meets few rules.
#[test]
fn many_rules_for_many_elements_stay_within_the_allowance() {
    for selector in [".cN", "#gN rect", "[data-n='N']", "#gN > .all", "#gN { .all"] {
        let end = if selector.contains('{') { "}}" } else { "}" };
        let each = |text: &str| (0..5000).map(|n| text.replace('N', &n.to_string())).collect::<String>();
        let rules = each(&format!("{selector} {{ fill: red {end}"));
        let elements = each("<g id='gN'><R class='all cN' data-n='N'/></g>");
        assert!(colors(&drawing(&format!("<style>{rules}</style>{elements}"))) == [RED; 5000], "{selector}");
    }
}

#[test]
fn css_that_multiplies_is_refused() {
    let doubling: String = (1..60).map(|n| format!("--v{n}: var(--v{0}) var(--v{0});", n - 1)).collect();
    let variables = format!("<rect style='--v0: {}; {doubling}'/>", "x".repeat(1000));
    let rules = format!("<style>{}</style>{}", "rect ~ a ~ *{fill:red}".repeat(100), "<rect/>".repeat(3000));
    for body in [variables, rules] {
        let error = load("a.svg", svg(&body).as_bytes()).map(drop).unwrap_err();
        assert!(error.kind() == Limit && error.to_string().contains("CSS rules and variables"), "{error}");
    }
}

#[test]
fn a_line_of_very_many_spans_is_laid_out_as_one_span_is_or_refused() {
    let text =
        |attributes: &str, content: String| format!("<text y='50' font-size='0.05' {attributes}>{content}</text>");
    let spans: String = (0..900).map(|n| format!("<tspan fill='#{n:03}'>w{n} </tspan>")).collect();
    let whole = drawing(&text("x='1'", (0..900).map(|n| format!("w{n} ")).collect::<String>()));
    let cut = text("x='1'", spans.clone());
    assert_eq!(paths(&drawing(&cut)).len(), 900);
    assert_extent(&cut, extent(&whole));

    let error = load("a.svg", svg(&text("text-anchor='middle'", spans)).as_bytes()).map(drop).unwrap_err();
    assert!(error.kind() == Limit && error.to_string().contains("too many spans"), "{error}");
}
