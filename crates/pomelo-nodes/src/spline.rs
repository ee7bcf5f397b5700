//! Smooth curves through points, as lines of many short steps.

use glam::Vec3;

/// A Catmull-Rom curve through `points`, with `steps` for each span. A closed one ends where it starts.
pub fn through(points: &[Vec3], is_closed: bool, steps: usize) -> Vec<Vec3> {
    let count = points.len() as isize;
    if count < 2 {
        return points.to_vec();
    }
    let point =
        |index: isize| points[(if is_closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) }) as usize];
    // A handle is as long as its own span allows, so that a short span beside a long one does not loop.
    let handle = |index: isize, length: f32| (point(index + 1) - point(index - 1)).normalize_or_zero() * length / 2.7;
    let mut line = vec![points[0]];
    for span in 0..count - isize::from(!is_closed) {
        let (start, end) = (point(span), point(span + 1));
        let length = start.distance(end);
        let controls = [start, start + handle(span, length), end - handle(span + 1, length), end];
        line.extend((1..=steps).map(|step| cubic(controls, step as f32 / steps as f32)));
    }
    line
}

pub fn cubic([start, first, second, end]: [Vec3; 4], t: f32) -> Vec3 {
    let between = first.lerp(second, t);
    start.lerp(first, t).lerp(between, t).lerp(between.lerp(second.lerp(end, t), t), t)
}

/// The same line, as `steps` steps of equal length.
pub fn evenly(line: &[Vec3], steps: usize) -> Vec<Vec3> {
    if line.len() < 2 {
        return line.repeat(2);
    }
    let mut reached = vec![0.0];
    line.windows(2).for_each(|pair| reached.push(reached[reached.len() - 1] + pair[0].distance(pair[1])));
    let at = |length: f32| {
        let next = reached.partition_point(|&so_far| so_far < length).clamp(1, line.len() - 1);
        let step = (reached[next] - reached[next - 1]).max(f32::MIN_POSITIVE);
        line[next - 1].lerp(line[next], ((length - reached[next - 1]) / step).min(1.0))
    };
    (0..=steps).map(|step| at(reached[line.len() - 1] * step as f32 / steps as f32)).collect()
}
