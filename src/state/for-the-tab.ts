import { create, type StoreApi, type UseBoundStore } from "zustand";
import { createJSONStorage, type PersistOptions, persist } from "zustand/middleware";

/** JSON would turn the PSNR of an exact result into null. */
const withInfinity = {
  replacer: (_: string, value: unknown) => (value === Number.POSITIVE_INFINITY ? { infinite: true } : value),
  reviver: (_: string, value: unknown) =>
    value instanceof Object && "infinite" in value ? Number.POSITIVE_INFINITY : value,
};

/** A store that outlasts a reload, and ends with its tab. */
export const createForTheTab = <State extends object>(
  name: string,
  initial: State,
  options?: Pick<PersistOptions<State, Partial<State>>, "version" | "partialize">,
): UseBoundStore<StoreApi<State>> =>
  create<State>()(
    persist(() => initial, {
      name: `sr-studio-${name}`,
      storage: createJSONStorage(() => sessionStorage, withInfinity),
      ...options,
    }),
  );
