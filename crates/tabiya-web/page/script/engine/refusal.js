/** The engine understood the request, and says what is wrong with it. */
export class Refusal extends Error {}
