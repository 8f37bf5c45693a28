import breaker from "../../specs/circuit-breaker.md";
import smtp from "../../specs/smtp-session.md";
import number from "../examples/number.abnf";
import order from "../examples/order.md";
import transaction from "../examples/transaction.md";

/** The page opens with this one. */
export const FIRST = order;

export const EXAMPLES: Record<string, string> = {
  "An order: the diagram has drifted from the table": order,
  "A transaction: the diagram allows more than the grammar": transaction,
  "A circuit breaker: three copies that agree": breaker,
  "An SMTP session": smtp,
  "A number: one grammar to convert": number,
  "An empty page": "",
};
