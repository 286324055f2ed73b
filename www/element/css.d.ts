// Style sheets for the shadow root are imported `with { type: 'text' }`.
declare module '*.css' {
  const text: string;
  export default text;
}
