//! LAS 1.0 to 1.4 and LAZ, COPC too, in every point format.
//!
//! The points come in blocks. Each is unpacked on some core into a small buffer, and spread from there into the cloud's
//! arrays, so the records are never all in memory.

mod blocks;
mod crs;
mod epsg;
mod fields;
mod header;

use std::path::Path;

use blocks::Block;
use fields::{Column, ColumnPart, Layout};
use glam::{DVec3, IVec3};
use header::Header;
use rayon::prelude::*;
use scumble_scene::{Metadata, Node, UpAxis};

use super::cloud::{Cloud, FINEST};
use super::pages;
use crate::error::Result;
use crate::heights::color_bare_clouds;
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let header = Header::read(file)?;
    let (layout, system) = (Layout::of(&header)?, crs::read(&header));
    let point_bytes =
        size_of::<([i32; 3], [u16; 3])>() + layout.fields.iter().map(|field| field.bytes()).sum::<usize>();
    header.check_length(file)?;
    importer.budget.spend((header.points as u64).saturating_mul(point_bytes as u64))?;
    let unpacked = blocks::unpack_if_unchunked(&header, file, importer.budget)?;
    let blocks = blocks::of(&header, file, unpacked.as_deref(), importer.budget)?;
    let cloud = decode(&header, &layout, &blocks, importer.budget)?;

    let (mut model, unit) = (Model::new(path), system.metres_per_unit.unwrap_or(1.0));
    (model.up, model.metres_per_unit) = (Some(UpAxis::Z), system.metres_per_unit);
    model.metadata = Metadata::from_iter(system.name.map(|name| ("crs", name)));
    system.caveat.into_iter().for_each(|caveat| importer.warn(path, caveat));
    if header.points == 0 {
        importer.warn(path, "it has no points");
    }
    let (scale, offset): (DVec3, DVec3) = (header.scale * unit, header.offset * unit);
    let position = |&place: &[i32; 3]| IVec3::from(place).as_dvec3() * scale + offset;
    let tolerance = FINEST.max(scale.abs().min_element() / 4.0);
    cloud.add(&mut model, Node::empty().named(stem(path)), position, tolerance, importer.budget)?;
    color_bare_clouds(importer, &mut model, None)?;
    Ok(model)
}

/// Where the points of one block go.
struct Share<'a> {
    block: &'a Block<'a>,
    places: &'a mut [[i32; 3]],
    colors: &'a mut [[u16; 3]],
    columns: Vec<ColumnPart<'a>>,
}

/// What has been seen in some blocks.
#[derive(Default)]
struct Seen {
    /// The bits of all colours.
    color_bits: u16,
    /// For each field, whether any value is not 0.
    is_used: Vec<bool>,
}

fn decode(header: &Header<'_>, layout: &Layout, blocks: &[Block<'_>], budget: &Budget) -> Result<Cloud<[i32; 3]>> {
    let mut places: Vec<[i32; 3]> = pages::zeroed(header.points);
    let mut colors: Vec<[u16; 3]> = pages::zeroed(if layout.color.is_some() { header.points } else { 0 });
    let mut columns = Vec::from_iter(layout.fields.iter().map(|field| Column::new(field, header.points)));
    budget.spend_on::<ColumnPart<'_>>(blocks.len() * (4 + columns.len()))?;

    let (mut other_places, mut other_colors) = (&mut places[..], &mut colors[..]);
    let mut other_columns = Vec::from_iter(columns.iter_mut().map(Column::whole));
    let shares = Vec::from_iter(blocks.iter().map(|block| Share {
        block,
        places: other_places.split_off_mut(..block.points).unwrap_or_default(),
        colors: other_colors.split_off_mut(..block.points).unwrap_or_default(),
        columns: other_columns.iter_mut().map(|rest| rest.split_off(block.points)).collect(),
    }));
    let fill = |buffer: &mut Vec<u8>, share: Share<'_>| {
        // This notices a cancellation.
        budget.spend(0)?;
        let records = share.block.records(header, buffer)?.chunks_exact(header.record_bytes);
        let mut seen = Seen::default();
        share
            .places
            .iter_mut()
            .zip(records.clone())
            .for_each(|(place, record)| *place = bytemuck::pod_read_unaligned(&record[..12]));
        for (color, record) in share.colors.iter_mut().zip(records.clone()) {
            *color = bytemuck::pod_read_unaligned(&record[layout.color.unwrap_or(0)..][..6]);
            seen.color_bits |= color[0] | color[1] | color[2];
        }
        seen.is_used = share
            .columns
            .into_iter()
            .zip(&layout.fields)
            .map(|(part, field)| part.fill(field, records.clone()))
            .collect();
        Ok(seen)
    };
    let seen: Vec<Seen> = shares.into_par_iter().with_max_len(1).map_init(Vec::new, fill).collect::<Result<_>>()?;

    // Many programs write eight bits where the format has sixteen.
    let full = if seen.iter().any(|it| it.color_bits > 255) { u16::MAX } else { 255 };
    let named = columns.into_iter().zip(&layout.fields).enumerate();
    let kept = named.filter(|(index, (_, field))| field.is_always_kept || seen.iter().any(|it| it.is_used[*index]));
    Ok(Cloud { places, colors, full, scalars: kept.map(|(_, (column, field))| column.into_scalars(field)).collect() })
}
