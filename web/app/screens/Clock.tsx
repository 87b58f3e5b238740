import { Count, Menu } from "../form/Fields";
import type { Form } from "../form/form";
import type { NewGame } from "../server";

const CLOCK = { minutes: "5", seconds: "12" };

export function readClock(form: Form): NewGame["clock"] {
  const milliseconds = 1000 * (form.number("seconds", CLOCK.seconds) ?? 0);
  const reserveMs = 60_000 * (form.number("minutes", CLOCK.minutes) ?? 0);
  return {
    delay: { reserveMs, delayMs: milliseconds },
    increment: { reserveMs, incrementMs: milliseconds },
  }[form.text("clock")];
}

export function ClockFields({ form }: { form: Form }) {
  return (
    <>
      <Menu
        form={form}
        name="clock"
        label="Clock"
        items={[
          ["", "None"],
          ["delay", "With free seconds each turn"],
          ["increment", "With seconds added each turn"],
        ]}
      />
      {form.text("clock") && (
        <>
          <Count
            form={form}
            name="minutes"
            label="Minutes each"
            min={1}
            max={600}
            otherwise={CLOCK.minutes}
          />
          <Count
            form={form}
            name="seconds"
            label="Seconds a turn"
            min={0}
            max={600}
            otherwise={CLOCK.seconds}
          />
        </>
      )}
    </>
  );
}
