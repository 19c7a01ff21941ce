//! Solving the one kind of linear system that a rating fit meets: a sparse graph's Laplacian.
//!
//! The method is conjugate gradients. Alone it crawls on long chains of players and on clubs that few
//! games join, so it is preconditioned with a sparse approximation of the Cholesky factor.
//! Single precision is twice as fast and is enough: each step of a fit corrects the last one's error.

use std::array::from_fn;
use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Far more than any graph needs, so that rounding errors cannot keep a solve going for ever.
const MAX_ITERATIONS: usize = 100;

pub(super) struct Edge {
    pub(super) a: usize,
    pub(super) b: usize,
    pub(super) weight: f32,
}

/// One column of the factor.
struct Pivot {
    node: usize,
    /// The reciprocal of the node's total weight; zero for the last node, which is pinned at zero.
    scale: f32,
    /// Its neighbours, as a part of [`Laplacian::shares`].
    neighbours: Range<usize>,
}

/// The Laplacian of a connected graph with positive weights.
pub(super) struct Laplacian {
    pub(super) edges: Vec<Edge>,
    /// In the order of elimination.
    pivots: Vec<Pivot>,
    /// A pivot's neighbour, and its share of the pivot's total weight.
    shares: Vec<(u32, f32)>,
}

impl Laplacian {
    /// Eliminates the nodes, those with the fewest edges first. Exact elimination would join all of a
    /// node's neighbours to each other. A random tree among them has the same expected weights, and adds
    /// fewer edges than it removes.
    pub(super) fn new(nodes: usize, edges: Vec<Edge>) -> Self {
        let mut adjacent = vec![Vec::new(); nodes];
        for &Edge { a, b, weight } in &edges {
            adjacent[a].push((b, weight));
            adjacent[b].push((a, weight));
        }
        let mut degrees: Vec<_> = adjacent.iter().map(Vec::len).collect();
        let mut queue = BucketQueue::default();
        degrees.iter().enumerate().for_each(|(node, &degree)| queue.push(degree, node));
        let mut is_eliminated = vec![false; nodes];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let (mut pivots, mut shares) = (Vec::with_capacity(nodes), Vec::new());

        while let Some((degree, node)) = queue.pop() {
            if is_eliminated[node] || degree != degrees[node] {
                continue;
            }
            is_eliminated[node] = true;
            let mut star = std::mem::take(&mut adjacent[node]);
            star.retain(|&(other, _)| !is_eliminated[other]);
            for &(other, _) in &star {
                degrees[other] -= 1;
            }
            merge_parallel_edges(&mut star);

            // Each neighbour is joined to a heavier one, chosen in proportion to weight.
            star.sort_unstable_by(|x, y| y.1.total_cmp(&x.1));
            let mut total = 0.0;
            let mut sums = Vec::with_capacity(star.len());
            for &(_, weight) in &star {
                total += weight;
                sums.push(total);
            }
            for (index, &(from, weight)) in star.iter().enumerate().skip(1) {
                let heavier = sums[index - 1];
                let roll = heavier * rng.random::<f32>();
                let to = star[sums[..index - 1].partition_point(|&sum| sum <= roll)].0;
                for (a, b) in [(from, to), (to, from)] {
                    adjacent[a].push((b, weight * heavier / total));
                    degrees[a] += 1;
                }
            }
            for &(other, _) in &star {
                queue.push(degrees[other], other);
            }

            let start = shares.len();
            shares.extend(star.iter().map(|&(other, weight)| (other as u32, weight / total)));
            let scale = if star.is_empty() { 0.0 } else { total.recip() };
            pivots.push(Pivot { node, scale, neighbours: start..shares.len() });
        }
        Self { edges, pivots, shares }
    }

    /// Replaces the factor by the diagonal if the graph is well connected. That preconditions about as well
    /// there, at a fraction of the cost.
    ///
    /// The test is whether noise dies away under repeated averaging with the neighbours. A part of the graph
    /// that is only loosely attached keeps its share of the noise.
    pub(super) fn simplify(&mut self) {
        let mut degrees = vec![0.0; self.pivots.len()];
        for &Edge { a, b, weight } in &self.edges {
            degrees[a] += weight;
            degrees[b] += weight;
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let sample = |degree: &f32| from_fn(|_| (rng.random::<f32>() - 0.5) / degree.sqrt());
        let mut noise: Vec<[f32; 8]> = degrees.iter().map(sample).collect();
        for _ in 0..30 {
            let flows = self.multiply(&noise);
            for ((row, flow), degree) in noise.iter_mut().zip(flows).zip(&degrees) {
                add_row(row, -0.7 / degree, flow);
            }
        }
        let total: f32 = degrees.iter().sum();
        let mut mean = [0.0; 8];
        noise
            .iter()
            .zip(&degrees)
            .for_each(|(&row, degree)| add_row(&mut mean, degree / total, row));
        let scatter = |(row, degree): (&[f32; 8], &f32)| {
            degree * row.iter().zip(mean).map(|(value, mean)| (value - mean).powi(2)).sum::<f32>()
        };
        // Each such part would leave about 8 / 12, the variance of the eight samples.
        if noise.iter().zip(&degrees).map(scatter).sum::<f32>() < 1e-3 {
            let pivot = |(node, degree): (usize, &f32)| Pivot {
                node,
                scale: degree.recip(),
                neighbours: 0..0,
            };
            self.pivots = degrees.iter().enumerate().map(pivot).collect();
        }
    }

    /// Solves `N` systems at once, which the compiler vectorises. `targets` has a row for each node, and
    /// each of its columns sums to zero. Only the differences within a column of the result have a meaning.
    pub(super) fn solve<const N: usize>(
        &self,
        targets: Vec<[f32; N]>,
        tolerance: f32,
    ) -> Vec<[f32; N]> {
        let mut solution = vec![[0.0; N]; targets.len()];
        let mut residual = targets;
        let mut direction = self.precondition(&residual);
        let mut error = dot(&residual, &direction);
        let goal = error.map(|error| error * tolerance * tolerance);
        for _ in 0..MAX_ITERATIONS {
            let is_open: [bool; N] = from_fn(|i| error[i] > goal[i].max(0.0));
            if !is_open.contains(&true) {
                break;
            }
            let ratio = |above: [f32; N], below: [f32; N]| -> [f32; N] {
                from_fn(|i| if is_open[i] && below[i] > 0.0 { above[i] / below[i] } else { 0.0 })
            };
            let image = self.multiply(&direction);
            let step = ratio(error, dot(&direction, &image));
            add_scaled(&mut solution, step, &direction);
            add_scaled(&mut residual, step.map(|step| -step), &image);

            let mut next = self.precondition(&residual);
            let next_error = dot(&residual, &next);
            add_scaled(&mut next, ratio(next_error, error), &direction);
            (direction, error) = (next, next_error);
        }
        solution
    }

    fn multiply<const N: usize>(&self, vector: &[[f32; N]]) -> Vec<[f32; N]> {
        let mut product = vec![[0.0; N]; vector.len()];
        for &Edge { a, b, weight } in &self.edges {
            let mut difference = vector[a];
            add_row(&mut difference, -1.0, vector[b]);
            add_row(&mut product[a], weight, difference);
            add_row(&mut product[b], -weight, difference);
        }
        product
    }

    /// Forward and back substitution through the factor.
    fn precondition<const N: usize>(&self, vector: &[[f32; N]]) -> Vec<[f32; N]> {
        let mut values = vector.to_vec();
        for pivot in &self.pivots {
            let own = values[pivot.node];
            for &(other, share) in &self.shares[pivot.neighbours.clone()] {
                add_row(&mut values[other as usize], share, own);
            }
        }
        for pivot in self.pivots.iter().rev() {
            let mut own = [0.0; N];
            add_row(&mut own, pivot.scale, values[pivot.node]);
            for &(other, share) in &self.shares[pivot.neighbours.clone()] {
                add_row(&mut own, share, values[other as usize]);
            }
            values[pivot.node] = own;
        }
        values
    }
}

/// A priority queue for small whole numbers, lowest first.
#[derive(Default)]
struct BucketQueue {
    buckets: Vec<Vec<usize>>,
    lowest: usize,
}

impl BucketQueue {
    fn push(&mut self, priority: usize, node: usize) {
        self.buckets.resize_with(self.buckets.len().max(priority + 1), Vec::new);
        self.buckets[priority].push(node);
        self.lowest = self.lowest.min(priority);
    }

    fn pop(&mut self) -> Option<(usize, usize)> {
        while self.buckets.get(self.lowest)?.is_empty() {
            self.lowest += 1;
        }
        Some((self.lowest, self.buckets[self.lowest].pop()?))
    }
}

fn merge_parallel_edges(star: &mut Vec<(usize, f32)>) {
    star.sort_unstable_by_key(|&(other, _)| other);
    star.dedup_by(|later, first| {
        let is_parallel = later.0 == first.0;
        if is_parallel {
            first.1 += later.1;
        }
        is_parallel
    });
}

#[inline]
fn add_row<const N: usize>(sum: &mut [f32; N], factor: f32, row: [f32; N]) {
    for i in 0..N {
        sum[i] += factor * row[i];
    }
}

fn add_scaled<const N: usize>(sums: &mut [[f32; N]], factors: [f32; N], rows: &[[f32; N]]) {
    for (sum, row) in sums.iter_mut().zip(rows) {
        for i in 0..N {
            sum[i] += factors[i] * row[i];
        }
    }
}

fn dot<const N: usize>(left: &[[f32; N]], right: &[[f32; N]]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (left, right) in left.iter().zip(right) {
        for i in 0..N {
            sums[i] += left[i] * right[i];
        }
    }
    sums
}
