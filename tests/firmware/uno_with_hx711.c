// Runs a sketch on simavr's ATmega328P, with an HX711 on pins 2 (data) and 3 (clock).
//
//   uno_with_hx711 SKETCH.elf FD
//
// The UART's output goes to the file descriptor FD. Standard input takes one order a line:
// a number (the HX711's counts), "reset", "detach" or "attach".

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

enum { HERTZ = 16000000, CONVERSIONS_A_SECOND = 80, DATA_PIN = 2, CLOCK_PIN = 3 };

static avr_t *avr;
static int port, attached = 1, pulses = 25;
static long counts, converted;
static avr_cycle_count_t clock_rose;

static avr_irq_t *pin(int number) {
  return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), number);
}

static void drive_data(int level) {
  // Declared as an outside pull too, or simavr lets the chip's own pull-up win.
  avr_ioport_external_t pull = {.name = 'D', .mask = 1 << DATA_PIN, .value = level << DATA_PIN};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &pull);
  pin(DATA_PIN)->flags |= IRQ_FLAG_INIT;  // a reset clears the pin behind the filter's back
  avr_raise_irq(pin(DATA_PIN), level);
}

static void on_clock(avr_irq_t *irq, uint32_t high, void *unused) {
  if (high) {
    clock_rose = avr->cycle;
    pulses++;
    drive_data(pulses > 24 ? 1 : (converted >> (24 - pulses)) & 1);
  } else if (clock_rose && avr->cycle - clock_rose > 60 * (HERTZ / 1000000)) {
    fputs("the clock was high long enough to power the HX711 down\n", stderr);
    exit(1);
  }
}

static void convert(void) {
  if (pulses > 25) {
    fputs("too many pulses: the HX711 would change its channel or gain\n", stderr);
    exit(1);
  }
  if (attached && (pulses == 0 || pulses == 25)) {
    converted = counts;
    pulses = 0;
    drive_data(0);
  }
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  char byte = value;
  if (write(port, &byte, 1) < 0) return;  // nobody is listening, as on a real wire
}

static void power_up(void) {
  uint32_t no_console_nor_sleep = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console_nor_sleep);
  pulses = 25;
  clock_rose = 0;
  drive_data(1);
}

static void obey_orders(void) {
  char order[64];
  while (fgets(order, sizeof order, stdin)) {
    if (!strcmp(order, "reset\n")) {
      avr_reset(avr);
      power_up();
    } else if (!strcmp(order, "detach\n") || !strcmp(order, "attach\n")) {
      attached = order[0] == 'a';
    } else {
      counts = atol(order);
    }
  }
  if (feof(stdin)) exit(0);
  clearerr(stdin);
}

int main(int argc, char **argv) {
  elf_firmware_t sketch = {0};
  if (argc != 3 || elf_read_firmware(argv[1], &sketch)) return 2;
  port = atoi(argv[2]);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  sketch.frequency = HERTZ;
  avr_load_firmware(avr, &sketch);
  avr_irq_register_notify(pin(CLOCK_PIN), on_clock, NULL);
  avr_irq_register_notify(
      avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_byte, NULL);
  fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
  power_up();

  for (;;) {
    obey_orders();
    convert();
    avr_cycle_count_t next = avr->cycle + HERTZ / CONVERSIONS_A_SECOND;
    while (avr->cycle < next) {
      if (avr_run(avr) == cpu_Crashed) return 1;
    }
    usleep(1000000 / CONVERSIONS_A_SECOND);  // never faster than the real thing
  }
}
