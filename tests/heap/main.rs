//! Tests that watch the heap. They have a program of their own, and take turns in it.

mod bounds;
mod crafted;
mod cross;
mod exercise;
#[path = "../cli/sections.rs"]
mod sections;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Growing a block counts as holding both the old one and the new.
struct Counting;

// SAFETY: every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The sole right to use the heap.
struct Turn {
    _guard: MutexGuard<'static, ()>,
}

impl Turn {
    fn take() -> Self {
        static TURNS: Mutex<()> = Mutex::new(());
        Self { _guard: TURNS.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    /// The most that `work` has on the heap at once.
    fn peak_of(&self, work: impl FnOnce()) -> usize {
        let before = IN_USE.load(Relaxed);
        PEAK.store(before, Relaxed);
        work();
        PEAK.load(Relaxed).saturating_sub(before)
    }
}
