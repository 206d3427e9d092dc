// The view of things round a glass unit sphere. Far pieces are painted first.
import { interpolateRgb, least, pairs, range, rgb, sum } from "d3";
import { h } from "preact";
import { GREY, INK, number, operable, pointsOf, round, stroked, symbols } from "./kit.js";

const PALE = "#f0f6fb";
const LIGHT = [-0.35, 0.45, 0.82];
const LIFT = 0.06; // lines and beads that lie on a surface are painted as if this much nearer

const ring = range(49).map((i) => [Math.cos((Math.PI * i) / 24), Math.sin((Math.PI * i) / 24)]);
const FURNITURE = [
  { mark: "curve", colour: INK, width: 1, opacity: 0.7, points: ring.map(([x, y]) => [x, y, 0]) },
  {
    mark: "curve",
    colour: GREY,
    width: 0.6,
    opacity: 0.5,
    points: ring.map(([x, z]) => [x, 0, z]),
  },
  {
    mark: "curve",
    colour: GREY,
    width: 0.6,
    opacity: 0.5,
    points: ring.map(([y, z]) => [0, y, z]),
  },
  { mark: "beads", colour: INK, label: "north pole", points: [[0, 0, 1]] },
];

/** A function from a point in space to its pixels across and down, and its nearness. */
function camera({ middle, unit }, context) {
  const [a, e] = pointsOf(context, "turn")[0].map((degrees) => (degrees * Math.PI) / 180);
  const [cosA, sinA, cosE, sinE] = [Math.cos(a), Math.sin(a), Math.cos(e), Math.sin(e)];
  return ([x, y, z]) => {
    const ahead = cosA * x + sinA * y;
    return [
      middle[0] + unit * (cosA * y - sinA * x),
      middle[1] - unit * (cosE * z - sinE * ahead),
      cosE * ahead + sinE * z,
    ];
  };
}

const step = (value, steps) => Math.round(steps * value) / steps;
const trace = (points) => `M${points.map(([x, y]) => `${round(x)},${round(y)}`).join("L")}`;

/** Each kind of mark as pieces: [nearness, element]. */
const PIECES = {
  // Cells of one colour and about one nearness share a path: the browser's work grows with paths.
  surface(mark, see, frame) {
    const mesh = mark.mesh.map((row) => row.map(see));
    const glass = "opacity" in mark;
    const pieces = new Map();
    mark.shades.forEach((row, i) =>
      row.forEach((shade, j) => {
        const cell = [mesh[i][j], mesh[i][j + 1], mesh[i + 1][j + 1], mesh[i + 1][j]];
        const { lit, inside } = glass ? { lit: 1, inside: 0 } : facing(cell, frame);
        const nearness = (cell[0][2] + cell[2][2]) / 2;
        const key = [step(nearness, 10), step(shade, 16), step(lit, 10), step(inside, 4)].join();
        pieces.set(key, `${pieces.get(key) ?? ""}${trace(cell)}Z`);
      }),
    );
    const tint = interpolateRgb(PALE, mark.colour);
    return Array.from(pieces, ([key, d]) => {
      const [nearness, shade, lit, inside] = key.split(",").map(Number);
      if (glass)
        return [nearness, h("path", { d, fill: mark.colour, "fill-opacity": mark.opacity })];
      const fill = interpolateRgb(rgb(tint(shade)).darker(0.55 * (1 - lit)), PALE)(0.62 * inside);
      // The stroke closes the seams. A dark theme mixes the colour anew, at this strength.
      const strength = 100 * (0.1 + 0.9 * shade) * (0.75 + 0.25 * lit) * (1 - 0.62 * inside);
      const style = `--strength:${Math.round(strength)}%`;
      return [nearness, h("path", { d, fill, stroke: fill, color: mark.colour, style })];
    });
  },

  curve(mark, see) {
    // A few segments to a piece keep the pieces few, and let dashes show.
    return range(0, mark.points.length - 1, 3).flatMap((i) => {
      const part = mark.points
        .slice(i, i + 4)
        .filter((point) => !point.includes(null))
        .map(see);
      if (part.length < 2) return [];
      const nearness = sum(pairs(part), ([p, q]) => p[2] + q[2]) / (2 * part.length - 2);
      return [[nearness + 2 * LIFT, h("path", { d: trace(part), ...stroked(mark) })]];
    });
  },

  beads(mark, see) {
    const points = mark.points.map(see);
    if (points.length < 50)
      return points.map((point) => [point[2] + 3 * LIFT, symbols(mark, [point])]);
    const opacity = mark.opacity ?? 1;
    return [
      [
        -1,
        symbols(
          mark,
          points.filter((point) => point[2] < 0),
          opacity / 4,
        ),
      ],
      [
        0.5,
        symbols(
          mark,
          points.filter((point) => point[2] >= 0),
          opacity,
        ),
      ],
    ];
  },
};

/** From 0 to 1: how squarely a cell faces the light, and how far we see it from inside the sphere. */
function facing(cell, { middle, unit }) {
  const [p, q, r, s] = cell.map(([x, y, z]) => [(x - middle[0]) / unit, (middle[1] - y) / unit, z]);
  const [u, v] = [r.map((end, k) => end - p[k]), s.map((end, k) => end - q[k])];
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const length = (normal[2] < 0 ? -1 : 1) * (Math.hypot(...normal) || 1); // turned to the viewer
  const along = (w) => (normal[0] * w[0] + normal[1] * w[1] + normal[2] * w[2]) / length;
  return { lit: Math.max(0, along(LIGHT)), inside: Math.max(0, -along(p)) };
}

export const globe = {
  narrowest: () => 150,
  margins: () => ({ left: 4, bottom: 4 }),

  frame(panel, width, top, room) {
    // What reaches further than this is a flat sheet, which is seen at a slant.
    const tall = Math.min(panel.reach, 1.25) + 0.02;
    const unit = Math.min(width / panel.reach, room / tall) / 2;
    const height = Math.min(room, 2 * unit * panel.reach);
    return { left: 0, top, width, height, unit, middle: [width / 2, top + height / 2] };
  },

  draw(panel, frame, context) {
    const { top, width, height, middle, unit } = frame;
    const box = { x: 0, y: top, width, height };
    const see = camera(frame, context);
    const pieces = [...FURNITURE, ...panel.marks].flatMap((mark) =>
      PIECES[mark.mark](mark, see, frame),
    );
    const grip = operable(context, "The sphere: arrow keys turn it", {
      class: "handle",
      "data-control": "turn",
    });
    return [
      h(
        "svg",
        {
          ...box,
          viewBox: `0 ${top} ${width} ${height}`,
          overflow: "hidden",
          "stroke-width": 0.7,
          "stroke-linejoin": "round",
          "pointer-events": "none",
        },
        h("circle", {
          cx: middle[0],
          cy: middle[1],
          r: unit,
          fill: "#8aa4bd",
          "fill-opacity": 0.16,
          stroke: "#8aa4bd",
        }),
        pieces.sort((a, b) => a[0] - b[0]).map(([, element]) => element),
      ),
      h("rect", { ...box, fill: "none", "pointer-events": "all", ...grip }),
    ];
  },

  probe(panel, frame, at, context) {
    const see = camera(frame, context);
    const candidates = [FURNITURE.at(-1), ...panel.marks].flatMap((mark) =>
      (mark.points ?? mark.mesh.flat()).map((point) => ({ mark, point, seen: see(point) })),
    );
    const near = candidates.filter(({ seen }) => Math.hypot(seen[0] - at[0], seen[1] - at[1]) < 10);
    const found = least(near, ({ seen }) => -seen[2]);
    return (
      found && {
        at: found.seen,
        lines: [found.mark.label, `height: ${number(found.point[2])}`].filter(Boolean),
      }
    );
  },
};
