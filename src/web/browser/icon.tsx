const PATHS = {
  theme: "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5v12.5M10 2.5v11M12 3.5v9",
  keys: "M1.75 4h12.5v8H1.75zM4.5 6.75h.01M8 6.75h.01M11.5 6.75h.01M5.5 9.5h5",
  mark: "M2.5 3h11v7.5H8L5 13.5v-3H2.5zM5.5 6.75h5",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
