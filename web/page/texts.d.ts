// The bundler turns these files into strings.
declare module "*.md" {
  const text: string;
  export default text;
}
declare module "*.abnf" {
  const text: string;
  export default text;
}
