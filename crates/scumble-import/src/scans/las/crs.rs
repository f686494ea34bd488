//! The name and the unit of a file's coordinate system, from its well-known text or its GeoTIFF keys.

use super::epsg;
use super::header::{Header, trimmed};
use crate::files;

const IN_DEGREES: &str =
    "its coordinates are longitudes and latitudes, which are not projected; reproject it to see its true shape";
const TWO_UNITS: &str =
    "its heights are said to be in another unit than its map; all three axes are scaled as the map is";

#[derive(Default)]
pub(super) struct System {
    pub name: Option<String>,
    pub metres_per_unit: Option<f64>,
    /// What the user should know of how it is shown.
    pub caveat: Option<&'static str>,
}

impl System {
    fn new(name: Option<String>, [map, heights]: [Option<f64>; 2], is_geographic: bool) -> Self {
        let metres_per_unit = map.filter(|unit| (1e-6..=1e6).contains(unit) && !is_geographic);
        let differ = metres_per_unit.zip(heights).is_some_and(|(map, heights)| (heights / map - 1.0).abs() > 1e-4);
        Self { name, metres_per_unit, caveat: is_geographic.then_some(IN_DEGREES).or(differ.then_some(TWO_UNITS)) }
    }
}

pub(super) fn read(header: &Header<'_>) -> System {
    let by_text =
        header.record("LASF_Projection", 2112).map(|text| of_text(&files::text(trimmed(text)))).unwrap_or_default();
    match header.record("LASF_Projection", 34735) {
        Some(keys) if by_text.metres_per_unit.is_none() && by_text.caveat.is_none() => of_keys(keys),
        _ => by_text,
    }
}

/// The text is nested lists such as `PROJCS["name", …, UNIT["foot", 0.3048]]`.
fn of_text(text: &str) -> System {
    let (mut open, mut units, mut is_flat, mut is_round) = (Vec::<&str>::new(), [None; 2], false, false);
    // Every second piece is in quotes.
    let mut pieces = text.split('"');
    let name = text.split('"').nth(1).map(str::to_owned);
    while let Some(plain) = pieces.next() {
        for token in plain.split_inclusive(['[', '(', ']', ')', ',']) {
            let word = token.trim_end_matches(['[', '(', ']', ')', ',']).trim();
            if token.ends_with(['[', '(']) {
                is_flat |= matches!(word, "PROJCS" | "PROJCRS" | "LOCAL_CS" | "ENGCRS" | "GEOCCS");
                is_round |= matches!(word, "GEOGCS" | "GEOGCRS");
                open.push(word);
            } else if let (
                [.., owner, "AXIS", "UNIT" | "LENGTHUNIT"] | [.., owner, "UNIT" | "LENGTHUNIT"],
                Ok(metres),
            ) = (&open[..], word.parse())
            {
                match *owner {
                    "PROJCS" | "PROJCRS" | "LOCAL_CS" | "ENGCRS" | "GEOCCS" => units[0] = units[0].or(Some(metres)),
                    "VERT_CS" | "VERTCS" | "VERTCRS" => units[1] = Some(metres),
                    _ => {}
                }
            }
            if token.ends_with([']', ')']) {
                open.pop();
            }
        }
        pieces.next();
    }
    System::new(name, units, is_round && !is_flat)
}

/// Each key is four numbers: its id, where its value is, how long that is, and the value itself if it is short.
fn of_keys(directory: &[u8]) -> System {
    let keys = Vec::from_iter(
        directory.as_chunks::<8>().0.iter().skip(1).map(|key| bytemuck::pod_read_unaligned::<[u16; 4]>(key)),
    );
    let value = |id: u16| keys.iter().find(|key| key[0] == id && key[1] == 0).map(|key| key[3]);
    let unit = |id: u16| match value(id)? {
        9001 => Some(1.0),
        9002 => Some(epsg::FOOT),
        9003 => Some(epsg::SURVEY_FOOT),
        _ => None,
    };
    let [projected, geographic] = [3072, 2048].map(|id| value(id).filter(|code| (1024..32767).contains(code)));
    let (code, map) = (projected.or(geographic), unit(3076).or(projected.and_then(epsg::metres_per_unit)));
    System::new(code.map(|code| format!("EPSG:{code}")), [map, unit(4099)], value(1024) == Some(2))
}
