//! The groups of materials, colours and texture coordinates that triangles refer to.

use std::collections::HashMap;

use glam::{Vec2, Vec4};
use scumble_scene::{Color, Filter, Sampler, Wrap};

use crate::error::{Brief, Fault, Result};
use crate::xml::Tag;

/// As many layers or ingredients as are looked at.
const MAX_LAYERS: usize = 8;

#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Group>,
    /// The one that is being read.
    latest: u32,
    pub images: HashMap<u32, Image>,
}

pub(super) struct Image {
    pub part: String,
    pub sampler: Sampler,
}

enum Group {
    Bases(Vec<(String, Color)>),
    Colors(Vec<Color>),
    Coordinates {
        image: u32,
        uvs: Vec<Vec2>,
    },
    /// Shares of some of a group's base materials.
    Mixtures {
        bases: u32,
        indices: Vec<u32>,
        shares: Vec<Vec<f64>>,
    },
    /// For each entry, an index in each of some groups, from the bottom up.
    Layers {
        groups: Vec<u32>,
        indices: Vec<Vec<u32>>,
    },
}

/// What one corner has.
#[derive(Clone, Copy)]
pub(super) enum Property<'a> {
    Base(&'a str, Color),
    Color(Color),
    /// An image, and a place in it.
    Texel(u32, Vec2),
}

fn color(tag: Tag<'_>, name: &str) -> Result<Color> {
    let text = tag.require(name)?;
    text.trim().parse().map_err(|_| tag.fault(format_args!("{} is no colour such as #RRGGBB", Brief(&text))))
}

fn indices(tag: Tag<'_>, name: &str) -> Result<Vec<u32>> {
    tag.require(name)?.split_whitespace().take(MAX_LAYERS).map(|word| tag.index_in(word)).collect()
}

impl Properties {
    /// Takes in an element if it is a group, an image or an entry of a group.
    pub fn read(&mut self, parent: &str, tag: Tag<'_>) -> Result<()> {
        let index = |name| tag.index_in(&tag.require(name)?);
        let number = |name| tag.number_in(&tag.require(name)?).map(|number| number as f32);
        let group = match (parent, tag.name(), self.groups.get_mut(&self.latest)) {
            ("resources", "basematerials", _) => Group::Bases(Vec::new()),
            ("resources", "colorgroup", _) => Group::Colors(Vec::new()),
            ("resources", "texture2dgroup", _) => Group::Coordinates { image: index("texid")?, uvs: Vec::new() },
            ("resources", "compositematerials", _) => {
                Group::Mixtures { bases: index("matid")?, indices: indices(tag, "matindices")?, shares: Vec::new() }
            }
            ("resources", "multiproperties", _) => Group::Layers { groups: indices(tag, "pids")?, indices: Vec::new() },
            (_, name, group) => {
                match (name, group) {
                    ("texture2d", _) if parent == "resources" => drop(self.images.insert(index("id")?, image(tag)?)),
                    ("base", Some(Group::Bases(all))) => {
                        all.push((tag.attribute("name").unwrap_or_default().into(), color(tag, "displaycolor")?));
                    }
                    ("color", Some(Group::Colors(all))) => all.push(color(tag, "color")?),
                    ("tex2coord", Some(Group::Coordinates { uvs, .. })) => {
                        uvs.push(Vec2::new(number("u")?, 1.0 - number("v")?))
                    }
                    ("composite", Some(Group::Mixtures { shares, .. })) => {
                        shares.push(tag.numbers_in(&tag.require("values")?)?)
                    }
                    ("multi", Some(Group::Layers { indices: all, .. })) => all.push(indices(tag, "pindices")?),
                    _ => {}
                }
                return Ok(());
            }
        };
        self.latest = index("id")?;
        self.groups.insert(self.latest, group);
        Ok(())
    }

    pub fn get(&self, group: u32, index: u32) -> Result<Property<'_>> {
        let found = match self.groups.get(&group) {
            Some(Group::Layers { groups, indices }) => {
                indices.get(index as usize).and_then(|own| self.layered(groups, own))
            }
            // A colour that is no layer over another is opaque.
            _ => self
                .layer(group, index)
                .map(|it| if let Property::Color(own) = it { Property::Color(own.with_alpha(1.0)) } else { it }),
        };
        found.ok_or_else(|| Fault::invalid(format_args!("property group {group} has no entry {index}")))
    }

    fn layer(&self, group: u32, index: u32) -> Option<Property<'_>> {
        let index = index as usize;
        match self.groups.get(&group)? {
            Group::Bases(all) => all.get(index).map(|(name, color)| Property::Base(name, *color)),
            Group::Colors(all) => all.get(index).copied().map(Property::Color),
            Group::Coordinates { image, uvs } => uvs.get(index).map(|&uv| Property::Texel(*image, uv)),
            Group::Mixtures { bases, indices, shares } => {
                let Group::Bases(bases) = self.groups.get(bases)? else { return None };
                let weighted = |(&base, &share): (&u32, &f64)| {
                    Some(Vec4::from(bases.get(base as usize)?.1.with_alpha(1.0).to_array()) * share as f32)
                };
                let sum: Vec4 = indices.iter().zip(shares.get(index)?).filter_map(weighted).sum();
                Some(Property::Color(if sum.w > 0.0 { (sum / sum.w).to_array().into() } else { Color::WHITE }))
            }
            Group::Layers { .. } => None,
        }
    }

    /// The topmost texture or, with none, the colours one over another.
    fn layered(&self, groups: &[u32], indices: &[u32]) -> Option<Property<'_>> {
        let mut shown = Property::Color(Color::WHITE);
        for (place, &group) in groups.iter().enumerate() {
            shown = match (shown, self.layer(group, indices.get(place).copied().unwrap_or(0))?) {
                (_, texel @ Property::Texel(..)) | (texel @ Property::Texel(..), _) => texel,
                (
                    Property::Base(_, below) | Property::Color(below),
                    Property::Base(_, above) | Property::Color(above),
                ) => {
                    let mixed = Vec4::from(below.to_array())
                        .lerp(above.to_array().into(), if place == 0 { 1.0 } else { above.a });
                    Property::Color(mixed.with_w(1.0).to_array().into())
                }
            };
        }
        Some(shown)
    }
}

fn image(tag: Tag<'_>) -> Result<Image> {
    let mut sampler = Sampler::LINEAR;
    sampler.wrap = ["tilestyleu", "tilestylev"].map(|axis| match tag.attribute(axis).as_deref() {
        Some("clamp" | "none") => Wrap::Clamp,
        Some("mirror") => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    if tag.attribute("filter").is_some_and(|filter| filter == "nearest") {
        sampler.magnify = Filter::Nearest;
    }
    Ok(Image { part: tag.require("path")?.into(), sampler })
}
