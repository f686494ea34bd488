//! The vertices, indices and clusters of all meshes in one pool, so that a change of mesh needs no change of binding.
//!
//! A mesh is uploaded when a node first shows it, and stays until the scene removes it. Its hierarchy follows when a view first
//! allows an error, its bends when one is a drawing, and its scalars once any material has a colour map.

use std::ops::Range;

use rayon::prelude::*;
use scumble_scene::Scene;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Bends, Clusters, MeshRecord, bends_of, merged};

use super::clusters::{CLUSTER_ROWS, HierarchyRows};
use super::pool::{FIRST_FAR_ROW, Pool};
use super::rows::Row;
use super::scalars::ScalarRows;
use super::vertices::{self, Level, MeshRows, SCALARS_ROW};
use crate::error::Result;
use crate::gpu::{Recorder, extend_runs};

/// The automatic levels of detail of a mesh in the pool.
#[derive(Debug, Clone)]
pub(crate) struct AutoLevels {
    pub(crate) rows: Range<u64>,
    /// Of all levels together.
    pub(crate) cluster_count: u32,
}

pub(crate) struct Resident {
    stamp: u64,
    rows: Range<u64>,
    pub(crate) levels: Vec<Level>,
    pub(crate) auto_levels: Option<AutoLevels>,
    scalars: Option<Range<u64>>,
    /// The rows of its triangles' [`Bends`].
    pub(crate) bends: Option<Range<u64>>,
    /// Of each level, so that a write bounds no others.
    clusters: Vec<Clusters>,
}

#[derive(Default)]
pub(crate) struct Geometry {
    pub(crate) pool: Pool,
    resident: Vec<Option<Resident>>,
    /// Whether any mesh with levels of detail of its own has been uploaded.
    pub(crate) has_levels: bool,
    /// The scene's version, and the same when hierarchies, bends and scalars were last added.
    seen: u64,
    seen_hierarchies: u64,
    seen_bends: u64,
    seen_scalars: u64,
}

fn name_of(record: &MeshRecord) -> String {
    record.mesh.name.as_ref().map_or("a mesh".into(), |name| format!("mesh {name:?}"))
}

/// The meshes that have changed or come into use.
fn changed_since(scene: &Scene, version: u64) -> Vec<u32> {
    merged([scene.mesh_arena().changed_since(version), scene.render_list().stamps.meshes.since(version)])
}

impl Geometry {
    /// A mesh that is in the render list.
    #[inline]
    pub(crate) fn mesh(&self, mesh: u32) -> &Resident {
        self.resident[mesh as usize].as_ref().expect("the meshes in use were uploaded")
    }

    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let arena = scene.mesh_arena();
        self.resident.resize_with(arena.capacity() as usize, || None);
        let mut missing = Vec::new();
        for index in changed_since(scene, self.seen) {
            let (stored, resident) = (arena.at(index), &mut self.resident[index as usize]);
            let is_changed = |resident: &&mut Resident| stored.is_none_or(|stored| stored.stamp != resident.stamp);
            if let Some(resident) = resident.as_mut().filter(is_changed) {
                self.pool.free(resident.auto_levels.take().map(|old| old.rows).unwrap_or_default());
                self.pool.free(resident.bends.take().unwrap_or_default());
            }
            if let (Some(stored), Some(resident)) = (stored, resident.as_mut())
                && let Some(written) = stored.written_since(resident.stamp)
            {
                for [vertices, _] in written {
                    resident.rewrite(recorder, &self.pool, &stored.value, vertices)?;
                }
                resident.stamp = stored.stamp;
                continue;
            }
            if let Some(old) = resident.take() {
                self.pool.free(old.rows);
                self.pool.free(old.scalars.unwrap_or_default());
            }
            missing.extend(stored.filter(|_| scene.render_list().shows_mesh(index)).map(|stored| (index, stored)));
        }

        let clusters = map_all(&missing, |(_, stored)| vertices::clusters_of(&stored.value.mesh));
        let all = Vec::from_iter(missing.iter().zip(&clusters).map(|((_, it), own)| MeshRows::new(&it.value, own)));
        let sizes = all.iter().zip(&missing).map(|(rows, (_, stored))| (rows.len(), &stored.value));
        let placed = self.upload(recorder, sizes, |mesh, start, row| all[mesh].row(start, row))?;
        let levels = Vec::from_iter(all.iter().zip(&placed).map(|(own, rows)| own.levels(rows.start as u32)));
        for ((((index, stored), rows), levels), clusters) in missing.into_iter().zip(placed).zip(levels).zip(clusters) {
            self.has_levels |= levels.len() > 1;
            let resident =
                Resident { stamp: stored.stamp, rows, levels, auto_levels: None, scalars: None, bends: None, clusters };
            self.resident[index as usize] = Some(resident);
        }
        self.seen = scene.version();
        Ok(())
    }

    /// Builds and uploads the hierarchies that the meshes in the pool lack.
    pub(crate) fn add_hierarchies(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let lacking = changed_since(scene, self.seen_hierarchies).into_iter().filter_map(|index| {
            let resident = self.resident[index as usize].as_ref().filter(|it| it.auto_levels.is_none())?;
            Some((index, &scene.mesh_arena().at(index)?.value, resident.levels[0].indices.start))
        });
        let rows_of = |&(index, record, first_index): &(u32, _, u32)| {
            Some((index, record, HierarchyRows::new(MeshRecord::hierarchy(record)?, first_index)))
        };
        let all = Vec::from_iter(map_all(&Vec::from_iter(lacking), rows_of).into_iter().flatten());
        let sizes = all.iter().map(|(_, record, rows)| (rows.len(), *record));
        let placed = self.upload(recorder, sizes, |mesh, start, row| all[mesh].2.row(start, row))?;
        for ((index, _, own), rows) in all.iter().zip(placed) {
            let resident = self.resident[*index as usize].as_mut().expect("it was found above");
            resident.auto_levels = Some(AutoLevels { rows, cluster_count: own.cluster_count() });
        }
        self.seen_hierarchies = scene.version();
        Ok(())
    }

    /// Finds and uploads the bends that the meshes in the pool lack.
    pub(crate) fn add_bends(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let lacking = changed_since(scene, self.seen_bends).into_iter().filter_map(|index| {
            self.resident[index as usize].as_ref().filter(|it| it.bends.is_none() && it.levels[0].cluster_count > 0)?;
            Some((index, &scene.mesh_arena().at(index)?.value))
        });
        let lacking = Vec::from_iter(lacking);
        let all = map_all(&lacking, |(_, record)| bends_of(&record.mesh));
        let sizes = all.iter().zip(&lacking).map(|(bends, (_, record))| (bends.len().div_ceil(4), *record));
        let row =
            |mesh: usize, _, row: usize| [0, 1, 2, 3].map(|i| all[mesh].get(4 * row + i).map_or(0, |&Bends(it)| it));
        for ((index, _), rows) in lacking.iter().zip(self.upload(recorder, sizes, row)?) {
            self.resident[*index as usize].as_mut().expect("it was found above").bends = Some(rows);
        }
        self.seen_bends = scene.version();
        Ok(())
    }

    /// Uploads the scalars that the meshes in the pool lack.
    pub(super) fn add_scalars(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        for index in changed_since(scene, self.seen_scalars) {
            let lacks_them = self.resident[index as usize].as_ref().is_some_and(|it| it.scalars.is_none());
            let record = scene.mesh_arena().at(index).map(|stored| &stored.value);
            let Some(record) = record.filter(|it| lacks_them && it.mesh.all_scalars().next().is_some()) else {
                continue;
            };
            let own = ScalarRows::new(&record.mesh);
            let rows = self
                .upload(recorder, [(own.len(), record)].into_iter(), |_, start, row| own.row(start, row))?
                .remove(0);
            let resident = self.resident[index as usize].as_mut().expect("it was found above");
            let (place, header) = (resident.rows.start + SCALARS_ROW, own.header(rows.start as u32));
            resident.scalars = Some(rows);
            self.pool.write(recorder, place..place + 1, |_| std::iter::once(header))?;
        }
        self.seen_scalars = scene.version();
        Ok(())
    }

    /// Finds room for blocks of so many rows, and fills it. `row` takes a block's position, its start, and a row within it.
    fn upload<'a>(
        &mut self,
        recorder: &mut Recorder<'_>,
        mut sizes: impl Iterator<Item = (usize, &'a MeshRecord)>,
        row: impl Fn(usize, u32, usize) -> Row + Sync,
    ) -> Result<Vec<Range<u64>>> {
        let (mut placed, pool, row) = (Vec::new(), &mut self.pool, &row);
        let place =
            |(rows, record)| pool.place(recorder.gpu, rows as u64, || name_of(record)).map(|it| placed.push(it));
        let written = sizes.try_for_each(place).and_then(|()| {
            pool.reserve(recorder, placed.iter().map(|rows| rows.end))?;
            // Neighbours go up together, so that many small meshes need few copies.
            let mut before = 0;
            for run in placed.chunk_by(|a, b| a.end == b.start && b.start != FIRST_FAR_ROW) {
                let (first_row, first_block) = (run[0].start, before);
                pool.write(recorder, first_row..run[run.len() - 1].end, |part| {
                    let mut block = run.partition_point(|rows| rows.end <= first_row + part.start as u64);
                    part.map(move |offset| {
                        let at = first_row + offset as u64;
                        block += usize::from(at == run[block].end);
                        row(first_block + block, run[block].start as u32, (at - run[block].start) as usize)
                    })
                })?;
                before += run.len();
            }
            Ok(())
        });
        written.inspect_err(|_| placed.drain(..).for_each(|rows| pool.free(rows))).map(|()| placed)
    }
}

/// On all cores, unless there is only one value.
fn map_all<T: Sync, U: Send>(values: &[T], map: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if values.len() < 2 { values.iter().map(map).collect() } else { values.par_iter().map(map).collect() }
}

impl Resident {
    /// The row by which shaders know the mesh.
    #[inline]
    pub(crate) fn header(&self) -> u32 {
        self.rows.start as u32
    }

    /// Uploads some vertices again, and the clusters near them.
    fn rewrite(
        &mut self,
        recorder: &mut Recorder<'_>,
        pool: &Pool,
        record: &MeshRecord,
        vertices: &Range<u32>,
    ) -> Result<()> {
        let (start, mut clusters) = (self.header(), Vec::new());
        for ((own, indices), level) in self.clusters.iter_mut().zip(record.mesh.levels()).zip(&self.levels) {
            for number in own.follow(&record.mesh.positions, indices, vertices) {
                let first = level.first_cluster - start + number * CLUSTER_ROWS as u32;
                extend_runs(&mut clusters, first..first + CLUSTER_ROWS as u32);
            }
        }
        // One copy costs less than many, unless they are far apart.
        let runs = clusters.chunk_by(|a, b| b.start - a.end < 1024).map(|runs| runs[0].start..runs[runs.len() - 1].end);
        let rows = MeshRows::new(record, &self.clusters);
        rows.of_vertices(vertices).chain(runs).try_for_each(|run| {
            let in_pool = u64::from(start + run.start)..u64::from(start + run.end);
            pool.write(recorder, in_pool, |part| part.map(|row| rows.row(start, run.start as usize + row)))
        })
    }
}
