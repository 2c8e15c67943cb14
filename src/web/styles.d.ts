/** The bundler takes the style sheets that components import. */
declare module "*.css";
