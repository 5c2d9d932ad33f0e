//! Prioritized cvars, commands, device profiles and file watching for any game.
