//! Where everything stands on the paving.

use super::props::{self, BARRIER_LENGTH, CONTAINER_SIZE};
use super::{CRASH_LANE_X, CRASH_WALL_Z, HALF_SIZE, Site, structures};

const RED: [f32; 3] = [0.62, 0.05, 0.035];
const BLUE: [f32; 3] = [0.025, 0.14, 0.36];

pub(super) fn add(site: &mut Site) {
    let wall = structures::crash_wall(site);
    site.place(&wall, [CRASH_LANE_X, 0.0, CRASH_WALL_Z], 0.0);
    let ramp = structures::ramp(site);
    site.place(&ramp, [24.0, 0.0, -2.0], 0.0);
    let workshop = structures::workshop(site);
    site.place(&workshop, [-33.5, 0.0, -4.0], 90.0);
    add_barriers(site);
    add_containers(site);
    add_clutter(site);
}

/// Red and white, all round the paving, with a gate in the middle of each long side.
fn add_barriers(site: &mut Site) {
    let kinds = [[1.0; 3], [0.95, 0.12, 0.09]].map(|color| props::barrier(site, color));
    let [x, z] = HALF_SIZE.map(|half| half - 0.5);
    let row = |half: f32| {
        let count = (2.0 * half / BARRIER_LENGTH) as usize;
        (0..count).map(move |n| (n % 2, BARRIER_LENGTH * (n as f32 + 0.5 - count as f32 / 2.0)))
    };
    for sign in [-1.0, 1.0] {
        for (kind, along) in row(x) {
            site.place(&kinds[kind], [along, 0.0, sign * z], 90.0);
        }
        for (kind, along) in row(z).filter(|(_, along)| (along - 20.0).abs() > 5.0) {
            site.place(&kinds[kind], [sign * x, 0.0, along], 0.0);
        }
    }
    let floodlight = props::floodlight(site);
    for along in [-30.0, -2.0, 26.0] {
        site.place(&floodlight, [along, 0.0, 2.0 - z], 0.0);
        site.place(&floodlight, [along, 0.0, z - 2.0], 180.0);
    }
}

fn add_containers(site: &mut Site) {
    let colors = [BLUE, [0.6, 0.16, 0.025], [0.04, 0.24, 0.18], [0.6, 0.6, 0.56]];
    let kinds = colors.map(|color| props::container(site, color));
    let level = CONTAINER_SIZE[1];
    for (kind, position, yaw) in [
        (0, [5.0, 0.0, -24.0], 82.0),
        (3, [11.4, 0.0, -25.0], 88.0),
        (1, [7.8, level, -24.5], 86.0),
        (2, [16.6, 0.0, -23.5], -14.0),
        (1, [33.0, 0.0, 30.0], 0.0),
        (0, [30.2, 0.0, 30.6], 3.0),
        (2, [-30.0, 0.0, 32.0], 70.0),
    ] {
        site.place(&kinds[kind], position, yaw);
    }
}

fn add_clutter(site: &mut Site) {
    let cone = props::cone(site);
    for n in 0..7_u8 {
        let step = f32::from(n);
        for side in [-3.1, 3.1] {
            site.place(
                &cone,
                [CRASH_LANE_X + side, 0.0, CRASH_WALL_Z + 4.0 + 4.5 * step],
                40.0 * step,
            );
        }
        site.place(&cone, [31.0, 0.0, 22.0 - 8.0 * step], 25.0 * step);
    }
    let drums = [BLUE, RED, [0.8, 0.5, 0.03]].map(|color| props::drum(site, color));
    let spots = [
        [1.0, -21.6],
        [1.65, -21.4],
        [1.3, -20.9],
        [13.4, -21.0],
        [14.0, -21.3],
        [-27.6, 7.6],
        [-27.5, 8.3],
    ];
    for (index, [x, z]) in spots.into_iter().enumerate() {
        site.place(&drums[index % drums.len()], [x, 0.0, z], 70.0 * index as f32);
    }
    let stacks = [[0.7; 3], RED].map(|color| props::tyre_stack(site, color));
    for n in 0..6_u8 {
        let (out, forward) = (5.0 + 0.62 * f32::from(n), 0.07 * f32::from(n * n));
        for x in [CRASH_LANE_X - out, CRASH_LANE_X + out] {
            site.place(&stacks[usize::from(n % 2)], [x, 0.0, CRASH_WALL_Z + forward], 50.0 * out);
        }
    }
}
