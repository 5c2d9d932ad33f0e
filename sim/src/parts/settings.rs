//! The settings of hinged parts.

use crumple_console::{setting_enum, settings};

setting_enum! {
    /// What a loose part collides with. Vehicles always push it, and never feel it.
    pub enum PartCollision {
        /// The scenery.
        World,
        /// The scenery and other parts that came off.
        WorldAndParts,
        /// Nothing else while it swings, and the scenery once it is off.
        WorldWhenDetached,
    }
}

settings! {
    /// How doors, hoods, boot lids and bumpers come loose.
    pub struct PartSettings {
        /// What a loose part collides with. Vehicles always push it, and never feel it.
        "Crushform.Parts.Collision" => collision: PartCollision = PartCollision::World, sim();
        /// How fast a swing dies away.
        "Crushform.Parts.SwingDamping" => swing_damping: f32 = 1.0, range(0.0, 100.0), unit("1/s"), sim();
        /// Pulls a swinging part shut, at 0.375 times this in rad/s² for each radian open. Parts that come loose afterwards take it.
        "Crushform.Parts.SwingSpring" => swing_spring: f32 = 0.0, range(0.0, 10000.0), sim();
        /// How lively the stops are: 0 holds a part dead, 1 throws it back at half its speed. Parts that come loose afterwards take it.
        "Crushform.Parts.StopBounce" => stop_bounce: f32 = 0.0, range(0.0, 1.0), sim();
        /// The extra push that a swinging part gets when its body jolts, as a multiple of the physical one.
        "Crushform.Parts.JoltPush" => jolt_push: f32 = 0.0, range(0.0, 100.0), sim();
        /// How fast a part starts to swing open, so that it comes ajar.
        "Crushform.Parts.AjarSpeed" => ajar_speed: f32 = 90.0, range(0.0, 3600.0), unit("deg/s"), sim();
        /// How long after it comes loose a part can be neither torn from its hinge nor shaken off. A deep dent still takes it.
        "Crushform.Parts.TearGrace" => tear_grace: f32 = 1.0, range(0.0, 3600.0), unit("s"), sim();
        /// A part torn off by a dent stays in place while another vehicle is this close to it.
        "Crushform.Parts.HoldMargin" => hold_margin: f32 = 20.0, range(0.0, 1000.0), unit("cm"), sim();
        /// The hold margin grows by a vehicle's closing speed times this.
        "Crushform.Parts.HoldLookahead" => hold_lookahead: f32 = 0.05, range(0.0, 1.0), unit("s"), sim();
        /// How long a part that came off lies before it sinks.
        "Crushform.Parts.LieTime" => lie_time: f32 = 60.0, range(0.0, 86400.0), unit("s"), sim();
        /// How long a part takes to sink into the ground by its own height.
        "Crushform.Parts.SinkTime" => sink_time: f32 = 2.0, range(0.0, 3600.0), unit("s"), sim();
    }
}
