// A scale for `grounding live --sensor PORT`: a load cell on an HX711 amplifier.
// Prints "weight:41.5", in grams, for each conversion. It needs no library.
// The pan must be empty at start-up, when the scale takes its zero.

const uint8_t DATA_PIN = 2;   // the HX711's DOUT
const uint8_t CLOCK_PIN = 3;  // the HX711's PD_SCK

// Differs from cell to cell: weigh a known mass, and multiply this by shown / true.
const float COUNTS_PER_GRAM = 420.0;

const uint8_t SETTLING_CONVERSIONS = 4;  // the HX711's output is unsteady for this many
const uint8_t ZERO_CONVERSIONS = 8;
const unsigned long PATIENCE_MS = 500;  // it converts 10 or 80 times a second
const long FULL_SCALE = 0x7FFFFF;

long zero;

void awaitConversion() {
  unsigned long since = millis();
  while (digitalRead(DATA_PIN) == HIGH) {
    if (millis() - since > PATIENCE_MS) {
      Serial.println(F("# no HX711: check its wiring"));
      since = millis();
    }
  }
}

bool clockOneBit() {
  noInterrupts();  // a clock that stays high for 60 microseconds powers the HX711 down
  digitalWrite(CLOCK_PIN, HIGH);
  delayMicroseconds(1);
  bool bit = digitalRead(DATA_PIN);
  digitalWrite(CLOCK_PIN, LOW);
  interrupts();
  delayMicroseconds(1);
  return bit;
}

// Waits for a sound conversion: 24 bits, two's complement, the highest first.
long readCounts() {
  while (true) {
    awaitConversion();
    long counts = 0;
    for (uint8_t i = 0; i < 24; i++) {
      counts = counts * 2 + clockOneBit();
    }
    clockOneBit();  // the 25th pulse chooses channel A at gain 128 for the next conversion
    if (counts > FULL_SCALE) {
      counts -= 0x1000000;
    }
    if (labs(counts) < FULL_SCALE) {
      return counts;
    }
    Serial.println(F("# overload, or a loose load cell"));
  }
}

void setup() {
  pinMode(DATA_PIN, INPUT_PULLUP);  // so that a missing HX711 is silent, and not noise
  pinMode(CLOCK_PIN, OUTPUT);
  Serial.begin(115200);
  Serial.println();  // ends any line that a reset cut short
  Serial.println(F("# scale starting"));

  for (uint8_t i = 0; i < SETTLING_CONVERSIONS; i++) {
    readCounts();
  }
  long sum = 0;
  for (uint8_t i = 0; i < ZERO_CONVERSIONS; i++) {
    sum += readCounts();
  }
  zero = sum / ZERO_CONVERSIONS;
}

void loop() {
  float grams = (readCounts() - zero) / COUNTS_PER_GRAM;
  Serial.print(F("weight:"));
  Serial.println(grams, 1);
}
