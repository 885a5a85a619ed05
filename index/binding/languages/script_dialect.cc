#include "index/binding/languages/script.h"

namespace tandem::binding {
namespace {

constexpr std::string_view kPrelude = R"(
interface Iterable<T> { __each: T }
interface Iterator<T> extends Iterable<T> { next(): { value: T } }
declare class Array<T> implements Iterable<T> {
  __item: T
  static from<U>(items: Iterable<U>): U[]
  static isArray(value: any): boolean
  at(index): T; pop(): T; shift(): T; push(...items: T[]): number; unshift(...items: T[]): number
  slice(from?, to?): T[]; splice(from?, count?, ...items: T[]): T[]; concat(...items): T[]
  reverse(): T[]; sort(order?: (a: T, b: T) => any): T[]; values(): Iterator<T>
  entries(): Iterator<[number, T]>
  map<U>(change: (item: T, index: number) => U): U[]
  flatMap<U>(change: (item: T, index: number) => U[]): U[]
  filter(test: (item: T, index: number) => any): T[]
  find(test: (item: T, index: number) => any): T
  findLast(test: (item: T, index: number) => any): T
  findIndex(test: (item: T, index: number) => any): number
  forEach(visit: (item: T, index: number) => any): void
  some(test: (item: T, index: number) => any): boolean
  every(test: (item: T, index: number) => any): boolean
  reduce<U>(step: (sum: U, item: T, index: number) => any, first?: U): U
}
declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>)
  add(item: T): this; values(): Iterator<T>; keys(): Iterator<T>
  forEach(visit: (item: T) => any): void
}
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(items?: Iterable<[K, V]>)
  get(key): V; set(key: K, value: V): this; keys(): Iterator<K>; values(): Iterator<V>
  entries(): Iterator<[K, V]>; forEach(visit: (value: V, key: K) => any): void
}
declare class Promise<T> {
  __awaited: T
  static resolve<U>(value?: U | Promise<U>): Promise<U>
  static all<U>(values: Iterable<U | Promise<U>>): Promise<U[]>
  then<U>(next?: (value: T) => U | Promise<U>, otherwise?): Promise<U>
  catch(otherwise?): Promise<T>; finally(last?): Promise<T>
}
interface Record<K, V> { __item: V }
declare class Object {
  static assign<A, B>(target: A, ...sources: B[]): A & B
  static create<T>(prototype: T, properties?): T
  static freeze<T>(value: T): T
  static keys(value): string[]
  static values<V>(value: Record<string, V>): V[]
  static entries<V>(value: Record<string, V>): [string, V][]
}
declare class Error {} declare class Date {} declare class RegExp {} declare class URL {}
declare class Math {} declare class JSON {} declare class Symbol {} declare class Number {}
declare class String {} declare class Boolean {} declare class Reflect {} declare class console {}
declare class Buffer {} declare class Uint8Array {} declare class BigInt {}
import WeakMap = Map; import WeakSet = Set; import ReadonlyArray = Array; import ArrayLike = Array
import ReadonlyMap = Map; import ReadonlySet = Set; import PromiseLike = Promise
import IterableIterator = Iterator; import Generator = Iterator; import AsyncIterable = Iterable
import AsyncGenerator = Iterator; import __tuple = Array
type Partial<T> = T; type Required<T> = T; type Readonly<T> = T; type NonNullable<T> = T
type Pick<T, K> = T; type Omit<T, K> = T; type Exclude<T, U> = T; type Extract<T, U> = T
type NoInfer<T> = T; type Awaited<T> = T["__awaited"]
declare const setTimeout, setInterval, clearTimeout, clearInterval, parseInt, parseFloat, isNaN,
  isFinite, fetch, require, module, exports, process, window, document, globalThis
)";

}  // namespace

extern constexpr Dialect kScriptDialect = {
    .bind = BindWith<ScriptBinder>,
    .prelude = kPrelude,
    .prelude_language = Language::kTypeScript,
    .late_binding = true,
    .modules_are_values = true,
    .has_method_families = true,
};

}  // namespace tandem::binding
