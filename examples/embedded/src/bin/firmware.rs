//! The game paced by SysTick. It reports through semihosting, so it runs under QEMU or a debugger.

#![no_std]
#![no_main]

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_semihosting::{debug, hprintln};
use panic_halt as _;

const CORE_HERTZ: u32 = 25_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take().expect("taken only here").SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CORE_HERTZ / 1000 - 1);
    timer.clear_current();
    timer.enable_counter();

    let game = embedded::demo(|| while !timer.has_wrapped() {});
    hprintln!("hits {}, misses {}", game.hits, game.misses);
    debug::exit(debug::EXIT_SUCCESS);
    loop {
        cortex_m::asm::wfi();
    }
}
